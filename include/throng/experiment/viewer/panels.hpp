#pragma once

namespace throng::detail::viewer {

/// The legend, the inspector and the timeline's curves. Names enter the page only as text.
inline constexpr const char* panels = R"js(
const byId = id => document.getElementById(id);
const format = value => typeof value !== 'number' ? value :
    Number.isSafeInteger(value) ? value.toLocaleString('en-US') : String(Number(value.toPrecision(4)));

function element(tag, text = '') {
  return Object.assign(document.createElement(tag), {textContent: text});
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Sizes a canvas to its box, clears it, and returns a context that counts in the box's pixels. */
function prepare(canvas, density) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(
      side => Math.max(Math.round(side * density), 1));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
  const context = canvas.getContext('2d');
  context.setTransform(density, 0, 0, density, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  return context;
}

function swatchOf(look, camera) {
  const canvas = makeCanvas(32, 32);
  const context = canvas.getContext('2d');
  Object.assign(context, {strokeStyle: css(look.color), fillStyle: css(look.color, 0.35), lineWidth: 3});
  if (look.role === 'agent') {
    const raster = new Raster(canvas);
    const radius = look.glyph === 'cube' && camera.solid ? 8.5 : 12;
    const sheet = new SpriteSheet({...look, opacity: Math.max(look.opacity, 0.7)}, radius, camera, false);
    raster.clear();
    raster.sprite(sheet.at(16, 16, 0.8), 16, 16, rampOf(look.color), 256);
    raster.show();
  } else if (look.role === 'layer') {
    const palette = layerPalette(look, look.heat);
    context.drawImage(pictureOf(palette.slice(64), 192), 2, 4, 28, 24);
  } else {
    const outline = new Path2D({
      place: look.glyph === 'cube' ? 'M5 5h22v22h-22z' : 'M5 16a11 11 0 1 0 0-.1z',
      interaction: 'M3 19a10 10 0 1 0 0-.1zM20 12L31 1',
      plot: 'M1 26L11 9L19 21L31 5',
    }[look.role] ?? 'M3 27L29 5');
    if (look.role === 'place') context.fill(outline);
    context.stroke(outline);
  }
  return canvas;
}

/** An entry for each look, with its count in the frame. A click hides or shows it. */
class Legend {
  constructor(recording, camera, onToggle) {
    this.counts = new Map();
    const headings = {Agents: ['agent'], Places: ['place'], Interactions: ['interaction'],
                      Lines: ['link', 'target', 'line'], Layers: ['layer'], Timeline: ['plot']};
    byId('legend').classList.toggle('long', recording.looks.length > 18);
    byId('legend').replaceChildren(...Object.entries(headings).flatMap(([heading, roles]) => {
      const looks = recording.looks.filter(look => roles.includes(look.role));
      const entries = looks.map(look => this.entry(recording, look, camera, onToggle));
      return looks.length > 0 ? [element('h3', heading), ...entries] : [];
    }));
  }

  entry(recording, look, camera, onToggle) {
    const [button, count] = [element('button'), element('output')];
    const layer = look.role === 'layer' && recording.tables(0).get(look);
    button.append(swatchOf({...look, heat: layer && layerFacts(layer).heat}, camera),
                  element('span', look.name), count);
    button.classList.toggle('wide', look.name.length > 11);
    button.setAttribute('aria-pressed', !look.hidden);
    button.onclick = () => {
      look.hidden = !look.hidden;
      button.setAttribute('aria-pressed', !look.hidden);
      onToggle();
    };
    this.counts.set(look, count);
    return button;
  }

  update({tables, frame}) {
    for (const [look, node] of this.counts) {
      const {rows = 0, sample = 1} = tables.get(look) ?? {};
      const text = look.role === 'plot' ? format(frame.values.get(look) ?? '') :
                   look.role === 'layer' || look.role === 'line' ? '' : format(rows);
      setText(node, sample > 1 ? `${text} (1 in ${sample})` : text);
    }
  }
}

function showFacts(subject, facts) {
  byId('inspector').hidden = subject === null;
  setText(byId('subject'), subject ?? '');
  byId('facts').replaceChildren(
      ...facts.flatMap(([name, value]) => [element('dt', name), element('dd', format(value))]));
}

/** An id of the library's has its generation above its index. */
function nameOfBody(cast, body) {
  const {look, id} = cast.describe(body);
  return `${look.name} ${id % 2 ** 32}`;
}

function inspectBody(cast, body) {
  const {table, row} = cast.describe(body);
  const digits = clamp(Math.floor(-Math.log10(table.columns.get(COLUMN.position).unit)), 0, 20);
  const position = table.position(row).slice(0, cast.recording.solid ? 3 : 2);
  const facts = [['position', position.map(part => Number(part.toFixed(digits))).join(', ')]];
  const capacity = table.codes(COLUMN.capacity)?.[row];
  const occupancy = table.codes(COLUMN.occupancy)?.[row];
  if (capacity > 0 || occupancy > 0) {
    facts.push(['occupancy', capacity > 0 ? `${occupancy} of ${capacity}` : occupancy]);
  }
  facts.push(...cast.recording.statesOf(table, row));
  for (const {look, pairs} of cast.ties) {
    const others = pairs.filter(([from]) => from === body).map(([, to]) => to);
    if (others.length === 0) continue;
    const only = others[0] === body ? '✓' : nameOfBody(cast, others[0]);
    facts.push([look.name, others.length > 1 ? others.length : only]);
  }
  showFacts(nameOfBody(cast, body), facts);
}

function inspectLayers(cast, camera, point) {
  const facts = cast.withRole('layer').map(
      table => [table.look.name, layerValueAt(table, camera, point)]).filter(
      ([, value]) => value !== undefined);
  showFacts(facts.length > 0 ? 'Layers here' : null, facts);
}

/** Each curve fills the timeline's height, from zero or its least value to its greatest. */
function drawPlots(recording) {
  const canvas = byId('plots');
  const context = prepare(canvas, devicePixelRatio);
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  for (const look of recording.looks.filter(({role, hidden}) => role === 'plot' && !hidden)) {
    const points = recording.frames.map(frame => [frame.step, frame.values.get(look)])
        .filter(([, value]) => Number.isFinite(value));
    const [low, high] = [Math.min, Math.max].map(
        pick => points.reduce((most, [, value]) => pick(most, value), 0));
    context.beginPath();
    for (const [step, value] of points) {
      context.lineTo(width * step / (recording.lastStep || 1),
                     height - 3 - (height - 6) * (value - low) / (high - low || 1));
    }
    Object.assign(context, {strokeStyle: css(look.color), lineWidth: 1.4, lineJoin: 'round'}).stroke();
  }
}
)js";

}  // namespace throng::detail::viewer
