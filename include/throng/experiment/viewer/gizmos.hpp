#pragma once

namespace throng::detail::viewer {

/// Marks on agents and places: interactions, names, and the selection.
inline constexpr const char* gizmos = R"js(
function traceRing(context, cast, body, gap) {
  const radius = 1.15 * cast.radiusOf(body) + gap;
  context.moveTo(cast.x[body] + radius, cast.y[body]);
  context.arc(cast.x[body], cast.y[body], radius, 0, 2 * Math.PI);
  return radius;
}

/** A line that starts `gap` away from the first body. */
function traceTie(context, {x, y}, from, to, gap) {
  const share = gap / Math.hypot(x[to] - x[from], y[to] - y[from]);
  if (!(share < 1)) return;
  context.moveTo(x[from] + share * (x[to] - x[from]), y[from] + share * (y[to] - y[from]));
  context.lineTo(x[to], y[to]);
}

function drawInteractions(context, cast) {
  for (const {look, pairs} of cast.ties) {
    if (look.role !== 'interaction' || look.hidden) continue;
    context.strokeStyle = css(look.color, look.opacity * clamp(14 / Math.sqrt(pairs.length), 0.3, 1));
    context.lineWidth = pairs.length > 150 ? 1 : 1.4;
    for (const [source, target] of pairs) {
      if (!cast.isShown(source)) continue;
      context.beginPath();
      traceTie(context, cast, source, target, traceRing(context, cast, source, 2.5));
      context.stroke();
    }
  }
}

/** Names and head counts, for places that are few or large on the screen, and have room. */
function drawLabels(context, camera, cast) {
  const {recording} = cast;
  const named = recording.states.indexOf('name');
  const few = cast.withRole('place').reduce((sum, table) => sum + table.rows, 0) <= 24;
  const written = [];
  Object.assign(context, {font: '600 10px system-ui, Helvetica, Arial, sans-serif', lineWidth: 3,
                          lineJoin: 'round', textAlign: 'center', textBaseline: 'top',
                          fillStyle: '#e8ecf4', strokeStyle: '#0b0f17c0'});
  for (const {table, look, first, radius} of cast.groups) {
    if (look.role !== 'place' || look.hidden || (radius < 18 && !few)) continue;
    const names = named < 0 ? undefined : table.codes(COLUMN.firstState + named);
    const [occupancy, capacity] = [table.codes(COLUMN.occupancy), table.codes(COLUMN.capacity)];
    for (let row = 0; row < table.rows; row++) {
      const [x, y] = [cast.x[first + row], cast.y[first + row] + radius + 3];
      if (x < 0 || y < 0 || x > camera.width || y > camera.height) continue;
      if (written.some(other => Math.abs(other.x - x) < 36 && Math.abs(other.y - y) < 11)) continue;
      written.push({x, y});
      const count = capacity[row] > 0 ? `${occupancy[row]}/${capacity[row]}` : '';
      const label = `${recording.stateOf(names?.[row] ?? 0) ?? ''} ${count}`.trim();
      context.strokeText(label, x, y);
      context.fillText(label, x, y);
    }
  }
}

/** A white ring, and the body's own ties at full strength. */
function drawSelection(context, cast, body) {
  context.lineWidth = 1.5;
  for (const {look, pairs} of cast.ties) {
    context.beginPath();
    for (const [from, to] of pairs) {
      if (from === body || (to === body && look.role !== 'link')) traceTie(context, cast, from, to, 0);
    }
    context.strokeStyle = css(look.color);
    context.stroke();
  }
  context.beginPath();
  traceRing(context, cast, body, 7);
  for (const [color, width] of [['#0b0f17', 4], ['#fff', 2]]) {
    Object.assign(context, {strokeStyle: color, lineWidth: width}).stroke();
  }
}

function drawOverlay(context, camera, cast, selected) {
  drawLabels(context, camera, cast);
  if (selected >= 0) drawSelection(context, cast, selected);
}
)js";

}  // namespace throng::detail::viewer
