#pragma once

namespace throng::detail::viewer {

/// Paints the crowd: agents from front to back, and behind them trails and links.
inline constexpr const char* bodies = R"js(
/** The agents in view, farthest first, by a counting sort. In 2D, later looks are on top. */
function depthOrder(camera, cast) {
  const {x, y, depth} = cast;
  const visible = new Uint32Array(cast.count);
  let [count, farthest, nearest] = [0, Infinity, -Infinity];
  for (const {look, first, end, radius} of cast.groups) {
    const margin = 2 * radius + 6;
    for (let body = first; body < end && look.role === 'agent' && !look.hidden; body++) {
      if (x[body] < -margin || x[body] > camera.width + margin) continue;
      if (y[body] < -margin || y[body] > camera.height + margin) continue;
      visible[count++] = body;
      farthest = Math.min(farthest, depth[body]);
      nearest = Math.max(nearest, depth[body]);
    }
  }
  if (!(nearest > farthest)) return visible.subarray(0, count);
  const [starts, order] = [new Uint32Array(8194), new Uint32Array(count)];
  const scale = 8192 / (nearest - farthest);
  const bucket = body => (depth[body] - farthest) * scale | 0;
  for (let at = 0; at < count; at++) starts[bucket(visible[at]) + 1]++;
  for (let at = 1; at < starts.length; at++) starts[at] += starts[at - 1];
  for (let at = 0; at < count; at++) order[starts[bucket(visible[at])]++] = visible[at];
  return order;
}

/** Each body's light, out of 256: less far away, and less where nearer bodies crowd around it. */
function lighting(camera, cast, order) {
  const lights = new Uint16Array(cast.count).fill(256);
  if (!camera.solid || order.length === 0) return lights;
  const {x, y, depth, groups, groupOf} = cast;
  const largest = groups.reduce((a, b) => a.table.rows > b.table.rows ? a : b);
  const cell = Math.max(2.2 * largest.radius, 4);
  const [columns, rows] = [camera.width, camera.height].map(side => Math.ceil(side / cell) + 5);
  const cellOf = body => (clamp(y[body] / cell + 2, 2, rows - 3) | 0) * columns +
                         (clamp(x[body] / cell + 2, 2, columns - 3) | 0);
  const front = new Float32Array(columns * rows).fill(-Infinity);
  for (const body of order) {
    if (groups[groupOf[body]].look.opacity === 1) front[cellOf(body)] = depth[body];
  }
  const around = [-2 * columns, -2 * columns - 2, -columns - 1, -columns + 1, -2, 2, columns];
  const reach = camera.scale * Math.hypot(...camera.half) || 1;
  for (const body of order) {
    const at = cellOf(body);
    let shadow = 0;
    for (const offset of around) shadow += clamp((front[at + offset] - depth[body]) / cell - 2, 0, 3);
    lights[body] = 256 * clamp(0.95 + 0.3 * depth[body] / reach, 0.6, 1) * (1 - 0.024 * shadow);
  }
  return lights;
}

function paintLinks(raster, cast, density) {
  const {x, y} = cast;
  for (const {look, pairs} of cast.ties) {
    if (look.hidden || look.role === 'interaction') continue;
    const color = rampOf(look.color)[PLAIN];
    const ink = pairs.reduce((sum, [a, b]) => sum + Math.abs(x[a] - x[b]) + Math.abs(y[a] - y[b]), 1);
    const alpha = look.opacity * clamp(90 / Math.sqrt(ink), 0.1, 0.6);
    for (const [from, to] of pairs) {
      if (!cast.isShown(from) || !cast.isShown(to)) continue;
      raster.line(x[from] * density, y[from] * density, x[to] * density, y[to] * density, color,
                  alpha, alpha / 2);
    }
  }
}

/** Each agent's path through the frames before, fading with age. */
function paintTrails(raster, camera, cast, {table, look, first, radius, tints}, share, density) {
  const length = Math.min(look.trail, Math.ceil(20000 / table.rows));
  const [x, y] = [cast.x, cast.y].map(all => all.slice(first, first + table.rows));
  const later = table.vectors(COLUMN.position);
  const alive = new Uint8Array(table.rows).fill(1);
  const fade = age => 0.6 * look.opacity * clamp(1 - age / length, 0, 1);
  const strands = table.rows < 200 ? clamp(Math.round(radius * density / 3), 1, 4) : 1;
  const [[ax, ay, az, a], [bx, by, bz, b]] = camera.matrix;
  for (let age = 0; age <= length && age <= cast.index; age++) {
    const past = cast.recording.tables(cast.index - age).get(look);
    const [rows, points] = [matchRows(table, past), past?.vectors(COLUMN.position)];
    for (let row = 0; row < table.rows; row++) {
      if (!(alive[row] &&= rows[row] >= 0)) continue;
      const [px, py, pz] = points.subarray(3 * rows[row], 3 * rows[row] + 3);
      const at = 3 * row;
      if (!(alive[row] = !cast.isLeap(px - later[at], py - later[at + 1], pz - later[at + 2]))) continue;
      const [toX, toY] = [ax * px + ay * py + az * pz + a, bx * px + by * py + bz * pz + b];
      const color = rampOf(tints?.[row] ? tints[row] - 1 & 0xf8f8f8 : look.color)[PLAIN];
      const steep = Math.abs(toY - y[row]) > Math.abs(toX - x[row]);
      for (let strand = (1 - strands) / 2; strand < strands / 2; strand++) {
        const [offX, offY] = steep ? [strand, 0] : [0, strand];
        raster.line(x[row] * density + offX, y[row] * density + offY, toX * density + offX,
                    toY * density + offY, color, fade(age + share - 1), fade(age + share));
      }
      [x[row], y[row], later[at], later[at + 1], later[at + 2]] = [toX, toY, px, py, pz];
    }
  }
}

function paintAgents(raster, camera, cast, density) {
  const {groups, groupOf, headings} = cast;
  const [[ax, ay, az], [bx, by, bz]] = [camera.right, camera.up];
  for (const group of groups) {
    const glow = cast.count <= 1000 && group.look.glyph !== 'cube' && group.radius < 30;
    group.sheet = SpriteSheet.of(group.look, group.radius * density, camera, glow);
    group.ramp = rampOf(group.look.color);
  }
  const order = depthOrder(camera, cast);
  const lights = lighting(camera, cast, order);
  for (const body of order.reverse()) {
    const {sheet, ramp, tints, first} = groups[groupOf[body]];
    const [x, y, at] = [cast.x[body] * density, cast.y[body] * density, 3 * body];
    const angle = sheet.turns === 1 ? 0 : Math.atan2(
        bx * headings[at] + by * headings[at + 1] + bz * headings[at + 2],
        ax * headings[at] + ay * headings[at + 1] + az * headings[at + 2]);
    const tint = tints ? tints[body - first] : 0;
    raster.sprite(sheet.at(x, y, angle), x, y, tint ? rampOf(tint - 1 & 0xf8f8f8) : ramp, lights[body]);
  }
}

function paintBodies(raster, camera, cast, share) {
  raster.clear();
  const density = raster.width / camera.width;
  paintAgents(raster, camera, cast, density);
  for (const group of cast.groups) {
    const {role, trail, hidden} = group.look;
    if (role === 'agent' && trail > 0 && !hidden) {
      paintTrails(raster, camera, cast, group, share, density);
    }
  }
  paintLinks(raster, cast, density);
  raster.show();
}
)js";

}  // namespace throng::detail::viewer
