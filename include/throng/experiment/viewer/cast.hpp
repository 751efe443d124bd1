#pragma once

namespace throng::detail::viewer {

/// Follows agents and places from one frame to the next, and onto the screen.
inline constexpr const char* cast = R"js(
/** One frame's agents and places, numbered in one run, with where each goes and its ties. */
class Cast {
  constructor(recording, index, span) {
    Object.assign(this, {recording, index, span, frame: recording.frames[index]});
    const constant = [...recording.tables(0)].filter(
        ([look, table]) => look.role === 'layer' && layerFacts(table).constant);
    this.tables = new Map([...constant, ...recording.tables(index)].sort(
        ([a], [b]) => a.number - b.number));
    this.groups = [];
    this.count = 0;
    for (const table of this.withRole('agent', 'place')) {
      this.groups.push({table, look: table.look, first: this.count, end: this.count + table.rows,
                        tints: table.codes(COLUMN.tint)});
      this.count += table.rows;
    }
    this.groupOf = new Uint32Array(this.count);
    this.starts = new Float64Array(3 * this.count);
    this.moves = new Float64Array(3 * this.count);
    this.headings = new Float32Array(3 * this.count);
    for (const name of ['x', 'y', 'depth']) this[name] = new Float32Array(this.count);
    this.groups.forEach((group, number) => this.enter(group, number));
    this.ties = this.withRole('link', 'interaction', 'target').map(table => this.resolve(table));
  }

  withRole(...roles) {
    return [...this.tables.values()].filter(table => roles.includes(table.look.role));
  }

  enter({table, look, first, end}, number) {
    const starts = table.vectors(COLUMN.position);
    const last = this.index + 1 === this.recording.frames.length;
    const moves = this.movesTo(table, starts, last ? Math.max(this.index - 1, 0) : this.index + 1);
    this.groupOf.fill(number, first, end);
    this.starts.set(starts, 3 * first);
    if (look.glides) this.moves.set(moves, 3 * first);
    if (look.glyph !== 'arrow') return;
    const given = table.codes(COLUMN.heading) && table.vectors(COLUMN.heading);
    this.headings.set(given ?? (last ? moves.map(move => -move) : moves), 3 * first);
  }

  /** Each row's way to its place in another frame. It may have another look there. */
  movesTo(table, starts, index) {
    const tables = this.recording.tables(index);
    const moves = new Float64Array(starts.length);
    const found = new Uint8Array(table.rows);
    for (const other of new Set([tables.get(table.look), ...tables.values()])) {
      if (other?.look.role !== table.look.role || !found.includes(0)) continue;
      const [rows, ends] = [matchRows(table, other), other.vectors(COLUMN.position)];
      for (let row = 0; row < table.rows; row++) {
        if (rows[row] < 0 || found[row]) continue;
        found[row] = 1;
        const x = ends[3 * rows[row]] - starts[3 * row];
        const y = ends[3 * rows[row] + 1] - starts[3 * row + 1];
        const z = ends[3 * rows[row] + 2] - starts[3 * row + 2];
        if (this.isLeap(x, y, z)) continue;
        moves[3 * row] = x;
        moves[3 * row + 1] = y;
        moves[3 * row + 2] = z;
      }
    }
    return moves;
  }

  /** A move across most of the world is taken for a wrap around its edge. */
  isLeap(x, y, z) {
    const span = this.span;
    return Math.abs(x) > 0.6 * span[0] || Math.abs(y) > 0.6 * span[1] || Math.abs(z) > 0.6 * span[2];
  }

  /** The number of an agent or a place, or -1. */
  find(role, id) {
    for (const {table, look, first} of this.groups) {
      const row = look.role === role ? table.rowOf(id) : -1;
      if (row >= 0) return first + row;
    }
    return -1;
  }

  describe(body) {
    const {table, look, first} = this.groups[this.groupOf[body]];
    return {table, look, role: look.role, row: body - first, id: table.ids[body - first]};
  }

  resolve(table) {
    const [pairs, others] = [[], table.codes(COLUMN.other)];
    for (let row = 0; row < table.rows; row++) {
      const from = this.find('agent', table.ids[row]);
      const to = this.find(table.look.role === 'target' ? 'place' : 'agent', others[row]);
      if (from >= 0) pairs.push([from, to < 0 ? from : to]);
    }
    return {look: table.look, pairs};
  }

  /** Sets each body's place on the screen, `share` of the way to the next frame. */
  project(camera, share) {
    const {starts, moves} = this;
    const [[ax, ay, az, a], [bx, by, bz, b], [cx, cy, cz, c]] = camera.matrix;
    for (let body = 0, at = 0; body < this.count; body++, at += 3) {
      const x = starts[at] + share * moves[at];
      const y = starts[at + 1] + share * moves[at + 1];
      const z = starts[at + 2] + share * moves[at + 2];
      this.x[body] = ax * x + ay * y + az * z + a;
      this.y[body] = bx * x + by * y + bz * z + b;
      this.depth[body] = cx * x + cy * y + cz * z + c;
    }
    for (const group of this.groups) {
      group.size = group.table.notes[0] > 0 ? group.table.notes[0] : camera.usualSize;
      group.radius = clamp(group.size * camera.scale / 2, group.look.glyph === 'arrow' ? 2.5 : 1, 160);
    }
  }

  radiusOf(body) { return this.groups[this.groupOf[body]].radius; }
  isShown(body) { return !this.groups[this.groupOf[body]].look.hidden; }

  /** The body under a point, or else one close to it, or -1. Agents and solid things go first. */
  pick(x, y) {
    let [best, bestRank] = [-1, -Infinity];
    for (const {look, first, end, radius} of this.groups) {
      for (let body = first; body < end && !look.hidden; body++) {
        const distance = Math.hypot(this.x[body] - x, this.y[body] - y);
        if (distance > radius + 8) continue;
        const tier = (look.role === 'agent') + (look.opacity === 1);
        const rank = distance > radius ? -distance : 1e6 * (1 + tier) + this.depth[body] - distance;
        if (rank > bestRank) [best, bestRank] = [body, rank];
      }
    }
    return best;
  }
}
)js";

}  // namespace throng::detail::viewer
