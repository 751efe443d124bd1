#pragma once

namespace throng::detail::viewer {

/// An orthographic camera: it pans and zooms, and in 3D it orbits and follows the crowd.
inline constexpr const char* camera = R"js(
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const mix = (a, aShare, b, bShare) => AXES.map(axis => a[axis] * aShare + b[axis] * bShare);
const cross = (a, b) =>
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

class Camera {
  constructor(recording) {
    this.recording = recording;
    this.solid = Boolean(recording.solid);
    this.zenith = [[0, 1, 0], [0, -1, 0], this.solid ? [0, 0, 1] : [0, 1, 0]][recording.up];
    const frames = recording.frames.filter(frame => frame.low[0] !== null);
    const extreme = (side, pick) => AXES.map(axis =>
        frames.reduce((most, frame) => pick(most, frame[side][axis]), frames[0]?.[side][axis] ?? 0));
    this.world = {low: extreme('low', Math.min), high: extreme('high', Math.max)};
    this.span = mix(this.world.high, 1, this.world.low, -1);
    this.reach = Math.max(...this.span) || 1;

    const agents = [...recording.tables(0).values()].filter(table => table.look.role === 'agent');
    const crowd = Math.max(agents.reduce((sum, table) => sum + table.rows, 0), 200);
    this.usualSize = this.reach * (this.solid ? 0.2 / Math.cbrt(crowd) : 0.45 / Math.sqrt(crowd));
    this.reset();
  }

  reset() {
    const radians = this.solid ? Math.PI / 180 : 0;
    Object.assign(this, {yaw: 0, pitch: 0, zoom: this.recording.zoom > 0 ? this.recording.zoom : 1,
                         shift: [0, 0, 0]});
    this.orbit(this.recording.yaw * radians, this.recording.pitch * radians);
    this.home = {right: this.right, up: this.up};
  }

  orbit(yaw, pitch) {
    this.yaw += yaw;
    this.pitch = clamp(this.pitch + pitch, -Math.PI / 2, Math.PI / 2);
    const [east, south] = [[1, 0, 0], cross([1, 0, 0], this.zenith)];
    const level = mix(east, Math.sin(this.yaw), south, Math.cos(this.yaw));
    this.toward = mix(level, Math.cos(this.pitch), this.zenith, Math.sin(this.pitch));
    this.right = mix(east, Math.cos(this.yaw), south, -Math.sin(this.yaw));
    this.up = cross(this.toward, this.right);
  }

  /** Moves the scene by pixels. */
  pan(x, y) { this.shift = mix(this.shift, 1, mix(this.right, -x, this.up, y), 1 / this.scale); }

  /** Keeps what is under the point in place. */
  zoomAt(factor, x, y) {
    const zoom = clamp(this.zoom * factor, 0.2, 200);
    const pull = this.zoom / zoom - 1;
    this.pan((x - this.width / 2) * pull, (y - this.height / 2) * pull);
    this.scale *= zoom / this.zoom;
    this.zoom = zoom;
  }

  /** The frames' bounds around a moment, averaged so that the view drifts and never jumps. */
  boundsAround(moment) {
    const frames = this.recording.frames;
    const reach = 1 + frames.length / 25;
    let [low, high, total] = [[0, 0, 0], [0, 0, 0], 0];
    for (let at = Math.ceil(moment - reach); at < moment + reach; at++) {
      const weight = reach - Math.abs(at - moment);
      if ((frames[at]?.low[0] ?? null) === null) continue;
      low = mix(low, 1, frames[at].low, weight);
      high = mix(high, 1, frames[at].high, weight);
      total += weight;
    }
    return total > 0 ? {low: low.map(sum => sum / total), high: high.map(sum => sum / total)}
                     : this.world;
  }

  /** Fits the view, and sets `matrix`, which gives pixels across, down and toward the viewer. */
  aim(moment, width, height) {
    const {low, high} = this.solid ? this.boundsAround(moment) : this.world;
    const middle = mix(low, 0.5, high, 0.5);
    const half = mix(high, 0.5, low, -0.5);
    // A crowd fills something between its box and the ellipsoid inside it.
    const extent = direction => {
      const parts = AXES.map(axis => Math.abs(direction[axis]) * half[axis]);
      return 0.7 * (parts[0] + parts[1] + parts[2]) + 0.3 * Math.hypot(...parts);
    };
    const fit = Math.min(width / extent(this.home.right), height / extent(this.home.up));
    this.scale = this.zoom * 0.47 * (Number.isFinite(fit) ? fit : height / this.reach);
    const focus = mix(middle, 1, this.shift, 1);
    const row = (direction, scale, offset) =>
        [...direction.map(part => part * scale), offset - scale * dot(direction, focus)];
    this.matrix = [row(this.right, this.scale, width / 2), row(this.up, -this.scale, height / 2),
                   row(this.toward, this.scale, 0)];
    Object.assign(this, {width, height, middle, half});
  }

  project(point) { return this.matrix.map(row => dot(row, point) + row[3]); }

  /** The canvas transform that lays a picture in the world, with `across` and `down` a pixel. */
  planeTransform(corner, across, down) {
    const [x, y] = this.matrix;
    return [dot(x, across), dot(y, across), dot(x, down), dot(y, down),
            ...this.project(corner).slice(0, 2)];
  }
}
)js";

}  // namespace throng::detail::viewer
