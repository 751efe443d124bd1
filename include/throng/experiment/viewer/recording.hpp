#pragma once

namespace throng::detail::viewer {

/// Reads a recording: the other half of frame_codec.hpp and draft.hpp.
inline constexpr const char* recording = R"js(
const ROLES = ['agent', 'place', 'link', 'interaction', 'target', 'line', 'layer', 'plot'];
const GLYPHS = ['disc', 'cube', 'arrow', 'diamond', 'ring'];
const COLUMN = {position: 0, end: 3, heading: 6, tint: 9, other: 10, occupancy: 11, capacity: 12,
                level: 13, firstState: 14};
const AXES = [0, 1, 2];

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const channels = color => [color >> 16, color >> 8 & 255, color & 255];
const css = (color, opacity = 1) => `rgba(${channels(color)},${opacity})`;

/** The first index below `count` at which `reached` holds, or `count`. */
function bisect(count, reached) {
  let low = 0;
  while (low < count) {
    const middle = (low + count) >> 1;
    if (reached(middle)) count = middle; else low = middle + 1;
  }
  return low;
}

class ByteReader {
  constructor(base64) {
    this.bytes = atob(base64);
    this.at = 0;
  }

  number() {
    for (let number = 0, weight = 1; this.at < this.bytes.length; weight *= 128) {
      const byte = this.bytes.charCodeAt(this.at++);
      number += (byte & 127) * weight;
      if (byte < 128) return number;
    }
    throw new Error('a frame is cut short');
  }

  signed() {
    const number = this.number();
    return number & 1 ? -(number + 1) / 2 : number / 2;
  }

  numbers(count) { return Array.from({length: count}, () => this.number()); }

  doubles(count) {
    const bytes = Uint8Array.from({length: 8 * count}, () => this.bytes.charCodeAt(this.at++));
    return new Float64Array(bytes.buffer);
  }

  /** Differences from a guess, in which a zero is followed by the count of further zeros. */
  misses(count) {
    const misses = new Float64Array(count);
    for (let row = 0; row < count; row++) {
      if ((misses[row] = this.signed()) === 0) row += this.number();
    }
    return misses;
  }
}

/** For each row of a table, the row with its id in another, or -1. */
function matchRows(table, other) {
  const rows = new Int32Array(table.rows).fill(-1);
  const byId = table.ids.length > 0;
  for (let row = 0, at = 0; other && row < table.rows; row++) {
    while (byId && at < other.rows && other.ids[at] < table.ids[row]) at++;
    if (at < other.rows && (!byId || other.ids[at] === table.ids[row])) rows[row] = at++;
  }
  return rows;
}

/** Turns misses into codes. A column that did not change shares its array with the one before. */
function addGuesses(codes, method, old, oldRows) {
  let same = old?.length === codes.length;
  for (let row = 0, above = 0; row < codes.length; above = codes[row++]) {
    if (method === 1 || !old || oldRows[row] < 0) {
      codes[row] += above;
    } else {
      const both = method === 3 && row > 0 && oldRows[row - 1] >= 0;
      codes[row] += old[oldRows[row]] + (both ? above - old[oldRows[row - 1]] : 0);
    }
    same &&= codes[row] === old[row];
  }
  return same ? old : codes;
}

class Table {
  constructor(reader, looks, before) {
    const [look, sample, rows, notes, ids, columns] = reader.numbers(6);
    Object.assign(this, {look: looks[look], sample, rows, columns: new Map()});
    this.notes = reader.doubles(notes);
    this.ids = reader.misses(ids);
    for (let row = 1; row < ids; row++) this.ids[row] += this.ids[row - 1] + 1;
    const earlier = before.get(this.look);
    const earlierRows = matchRows(this, earlier);
    while (this.columns.size < columns) {
      const [name, unit, method] = [reader.number(), 2 ** reader.signed(), reader.number()];
      const old = earlier?.columns.get(name);
      const oldCodes = old?.unit === unit ? old.codes : null;
      const codes = addGuesses(reader.misses(rows), method, oldCodes, earlierRows);
      this.columns.set(name, {unit, codes});
    }
  }

  codes(name) { return this.columns.get(name)?.codes; }

  rowOf(id) {
    const row = bisect(this.rows, at => this.ids[at] >= id);
    return this.ids[row] === id ? row : -1;
  }

  /** The three columns from `first`, interleaved. */
  vectors(first) {
    const vectors = new Float64Array(3 * this.rows);
    for (const axis of AXES) {
      const {unit, codes = []} = this.columns.get(first + axis) ?? {};
      for (let row = 0; row < codes.length; row++) vectors[3 * row + axis] = codes[row] * unit;
    }
    return vectors;
  }

  position(row) {
    return AXES.map(axis => this.columns.get(axis).codes[row] * this.columns.get(axis).unit);
  }
}

/** Frames are decoded when they are needed, from the nearest earlier one that is kept. */
class Recording {
  constructor(json) {
    if (json.format !== 'throng recording' || json.version !== 1) {
      throw new Error('it is not a throng recording of version 1');
    }
    if (json.frames.length === 0) throw new Error('it has no frames');
    Object.assign(this, json);
    for (const [number, look] of this.looks.entries()) {
      Object.assign(look, {number, role: ROLES[look.role], glyph: GLYPHS[look.glyph],
                           opacity: clamp(look.opacity, 0, 1), trail: clamp(look.trail, 0, 24)});
    }
    for (const frame of this.frames) {
      frame.values = new Map();
      for (let at = 0; at < frame.plots.length; at += 2) {
        frame.values.set(this.looks[frame.plots[at]], frame.plots[at + 1] ?? NaN);
      }
    }
    this.lastStep = this.frames.at(-1).step;
    this.milestones = new Map([[-1, new Map()]]);
    this.recent = new Map();
  }

  /** The frame at or before a step, and how far the step is toward the next. */
  locate(step) {
    const index = Math.max(0, bisect(this.frames.length, at => this.frames[at].step > step) - 1);
    const [frame, next] = [this.frames[index], this.frames[index + 1]];
    return {index, share: next ? (step - frame.step) / (next.step - frame.step) : 0};
  }

  /** A frame's tables, by look. */
  tables(index) {
    const known = at => this.recent.get(at) ?? this.milestones.get(at);
    let at = index;
    while (!known(at)) at--;
    let tables = known(at);
    while (at < index) {
      const [before, reader] = [tables, new ByteReader(this.frames[++at].tables)];
      tables = new Map();
      for (let count = reader.number(); count > 0; count--) {
        const table = new Table(reader, this.looks, before);
        tables.set(table.look, table);
      }
      (at % 16 === 0 ? this.milestones : this.recent).set(at, tables);
      if (this.recent.size > 40) this.recent.delete(this.recent.keys().next().value);
    }
    return tables;
  }

  /** A state's number or text, or undefined. */
  stateOf(code) {
    const payload = Math.floor(code / 4);
    const kind = code - 4 * payload;
    if (kind !== 2) return [undefined, payload, , this.texts[payload]][kind];
    const real = new Float64Array(Uint32Array.of(0, payload * 64).buffer)[0];
    return Number(real.toPrecision(4));
  }

  /** A row's states, as pairs of name and value. */
  statesOf(table, row) {
    return [...table.columns].filter(([name]) => name >= COLUMN.firstState)
        .map(([name, {codes}]) => [this.states[name - COLUMN.firstState], this.stateOf(codes[row])])
        .filter(([, value]) => value !== undefined);
  }
}
)js";

}  // namespace throng::detail::viewer
