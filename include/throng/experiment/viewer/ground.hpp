#pragma once

namespace throng::detail::viewer {

/// What lies under the agents: the floor and its shadow, heat maps, scenery and places.
inline constexpr const char* ground = R"js(
const HEAT = [0x1c2250, 0x4e2a7c, 0xb03e70, 0xf08646, 0xfceca0];

function makeCanvas(width, height) {
  return Object.assign(document.createElement('canvas'), {width, height});
}

/** A canvas of the given pixels, each 0xAABBGGRR. */
function pictureOf(pixels, width, canvas = makeCanvas(width, pixels.length / width)) {
  const image = new ImageData(new Uint8ClampedArray(pixels.buffer), width);
  canvas.getContext('2d').putImageData(image, 0, 0);
  return canvas;
}

function layerFacts(table) {
  const [width, height, x, y, cell, low, high, logarithmic, heat, smooth, constant] = table.notes;
  return {width, height, x, y, cell, low, high, logarithmic, heat, smooth, constant};
}

function layerPalette(look, heat) {
  return Int32Array.from({length: 256}, (_, level) => {
    const share = Math.max(level - 1, 0) / 254;
    const stop = Math.min(Math.floor(4 * share), 3);
    const [red, green, blue] = !heat ? channels(look.color) :
        mix(channels(HEAT[stop]), stop + 1 - 4 * share, channels(HEAT[stop + 1]), 4 * share - stop);
    const alpha = 255 * look.opacity * (heat ? level > 0 : share);
    return alpha << 24 | blue << 16 | green << 8 | red;
  });
}

/** A layer's value under a point of the screen, or undefined. */
function layerValueAt(table, camera, point) {
  const {width, height, x, y, cell, low, high, logarithmic} = layerFacts(table);
  const place = new DOMMatrix(camera.planeTransform([x, y, 0], [cell, 0, 0], [0, cell, 0]))
      .inverse().transformPoint(point);
  if (!(place.x >= 0 && place.x < width && place.y >= 0 && place.y < height)) return undefined;
  const level = table.codes(COLUMN.level)[Math.floor(place.y) * width + Math.floor(place.x)];
  const value = low + (high - low) * (level - 1) / 254;
  return level === 0 ? undefined : Number((logarithmic ? Math.exp(value) : value).toPrecision(3));
}

function drawPlane(context, picture, transform, smooth) {
  context.save();
  context.transform(...transform);
  context.imageSmoothingEnabled = smooth;
  context.drawImage(picture, 0, 0);
  context.restore();
}

function drawLayer(context, camera, table) {
  const {look} = table;
  const {width, x, y, cell, heat, smooth} = layerFacts(table);
  const levels = table.codes(COLUMN.level);
  if (look.pictured !== levels) {
    const palette = look.palette ??= layerPalette(look, heat);
    const pixels = new Int32Array(levels.length);
    for (let at = 0; at < levels.length; at++) pixels[at] = palette[levels[at]];
    Object.assign(look, {pictured: levels, picture: pictureOf(pixels, width)});
  }
  drawPlane(context, look.picture, camera.planeTransform([x, y, 0], [cell, 0, 0], [0, cell, 0]),
            Boolean(smooth) || cell * camera.scale < 2);
}

/** A pool of light under a 3D crowd, with the crowd's shadow and a grid on it. */
function drawFloor(context, camera, cast, share) {
  const side = 64;
  const {zenith, middle, half} = camera;
  const [east, south] = [[1, 0, 0], cross([1, 0, 0], zenith)];
  const radius = 1.25 * Math.hypot(...half) || 1;
  const center = mix(middle, 1, zenith, -Math.abs(dot(half, zenith)) - 0.03 * radius);
  const corner = mix(center, 1, mix(east, 1, south, 1), -radius);
  const cell = 2 * radius / side;
  const cover = new Float32Array(side * side);
  const axis = south[1] === 0 ? 2 : 1;
  for (const {look, first, end, size} of cast.groups) {
    const area = look.hidden ? 0 : look.opacity * (size / cell) ** 2;
    for (let at = 3 * first; at < 3 * end; at += 3) {
      const x = (cast.starts[at] + share * cast.moves[at] - corner[0]) / cell;
      const y = (cast.starts[at + axis] + share * cast.moves[at + axis] - corner[axis]) *
                south[axis] / cell;
      if (x >= 0 && x < side && y >= 0 && y < side) cover[(y | 0) * side + (x | 0)] += area;
    }
  }
  const pixels = new Int32Array(side * side);
  for (let at = side + 1; at < side * (side - 1) - 1; at++) {
    const [x, y] = [(at % side + 0.5) / side - 0.5, (Math.floor(at / side) + 0.5) / side - 0.5];
    const light = Math.max(1 - 4.2 * (x * x + y * y), 0) ** 2;
    const shade = 2 * cover[at] + cover[at - 1] + cover[at + 1] + cover[at - side] + cover[at + side];
    pixels[at] = 130 * light * (0.2 + 0.8 * Math.exp(-shade / 6)) << 24 | 0x80583e;
  }
  const transform = camera.planeTransform(corner, east.map(part => part * cell),
                                          south.map(part => part * cell));
  drawPlane(context, camera.floor = pictureOf(pixels, side, camera.floor), transform, true);

  context.save();
  context.transform(...transform);
  context.beginPath();
  for (let at = 4; at < side; at += 4) {
    context.moveTo(at, 0), context.lineTo(at, side);
    context.moveTo(0, at), context.lineTo(side, at);
  }
  context.restore();
  context.globalCompositeOperation = 'source-atop';
  context.strokeStyle = '#86a8e0';
  context.lineWidth = 0.6;
  context.stroke();
  context.globalCompositeOperation = 'source-over';
}

function drawLines(context, camera, table) {
  const [starts, ends] = [table.vectors(COLUMN.position), table.vectors(COLUMN.end)];
  context.beginPath();
  for (let at = 0; at < starts.length; at += 3) {
    context.moveTo(...camera.project(starts.subarray(at, at + 3)));
    context.lineTo(...camera.project(ends.subarray(at, at + 3)));
  }
  context.strokeStyle = css(table.look.color, table.look.opacity);
  context.lineWidth = Math.max(table.notes[0] * camera.scale, 1);
  context.stroke();
}

/** A building, with a bar above it that fills as its seats do. */
function drawPlaces(context, camera, cast, {table, look, first, radius, tints}) {
  const [occupancy, capacity] = [table.codes(COLUMN.occupancy), table.codes(COLUMN.capacity)];
  const round = look.glyph === 'cube' ? radius / 5 : radius;
  const bar = clamp(radius / 4, 1, 6);
  context.lineWidth = clamp(radius / 10, 0.6, 2);
  for (let row = 0; row < table.rows; row++) {
    const [left, top] = [cast.x[first + row] - radius, cast.y[first + row] - radius];
    if (left > camera.width || top > camera.height || Math.min(left, top) < -2 * radius) continue;
    const color = tints?.[row] ? tints[row] - 1 : look.color;
    const share = capacity[row] > 0 ? clamp(occupancy[row] / capacity[row], 0, 1) : 0;
    context.fillStyle = css(color, look.opacity * (radius < 4 ? 0.35 + 0.65 * share : 0.14 + 0.12 * share));
    if (radius < 4) {
      context.fillRect(left, top, 2 * radius, 2 * radius);
      continue;
    }
    context.beginPath();
    context.roundRect(left, top, 2 * radius, 2 * radius, round);
    context.strokeStyle = css(color, look.opacity);
    context.fill();
    context.stroke();
    if (capacity[row] <= 0) continue;
    context.fillStyle = '#0009';
    context.fillRect(left, top - 1.6 * bar, 2 * radius, bar);
    context.fillStyle = css(color);
    context.fillRect(left, top - 1.6 * bar, 2 * radius * share, bar);
  }
}

function drawGround(context, camera, cast, share) {
  const shown = role => cast.withRole(role).filter(table => !table.look.hidden);
  if (!camera.solid) {
    const [[left, top], [right, bottom]] = [camera.world.low, camera.world.high].map(
        corner => camera.project(corner));
    context.fillStyle = '#111724';
    context.fillRect(left, top, right - left, bottom - top);
  } else if (camera.pitch > 0) {
    drawFloor(context, camera, cast, share);
  }
  for (const table of shown('layer')) drawLayer(context, camera, table);
  for (const table of shown('line')) drawLines(context, camera, table);
  for (const group of cast.groups) {
    if (group.look.role === 'place' && !group.look.hidden) drawPlaces(context, camera, cast, group);
  }
}
)js";

}  // namespace throng::detail::viewer
