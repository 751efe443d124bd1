#pragma once

namespace throng::detail::viewer {

/// Small pictures of glyphs. Under an orthographic camera one serves a whole crowd.
inline constexpr const char* sprites = R"js(
/** The shade at which a sprite has its look's own color; below is darker and above whiter. */
const PLAIN = 170;

// A shader gives the shade at a point, in radii from the middle with v up, or -1 for nothing.
// Shades from 256 are those of a translucent body's faces, less 256.
const SHADERS = {
  disc: ({solid}) => (u, v) => {
    const inside = 1 - u * u - v * v;
    if (inside < 0) return -1;
    const light = 0.5 * v - 0.35 * u + 0.79 * Math.sqrt(inside);
    return solid ? 70 + 130 * Math.max(light, 0) : 140 + 50 * Math.max(light, 0);
  },

  ring: () => (u, v) => Math.abs(Math.hypot(u, v) - 0.85) < 0.15 ? PLAIN : -1,

  diamond: () => (u, v) =>
      Math.abs(u) + Math.abs(v) > 1.15 ? -1 : 160 + (v > 0 ? 25 : -20) + (u < 0 ? 15 : -15),

  arrow: ({angle}) => {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return (u, v) => {
      const along = u * cos + v * sin;
      const side = v * cos - u * sin;
      const off = Math.abs(side);
      if (off > 0.34 * (1.15 - along) || along < -0.45 - 0.65 * off) return -1;
      return side * cos > 0 ? 200 : 145;
    };
  },

  // A ray through the point meets the last of the three faces that it crosses on the way in.
  cube: ({solid, right, up, toward, radius, glassy}) => {
    const lamp = mix(mix(up, 0.8, right, -0.42), 1, toward, 0.45);
    const shades = AXES.map(axis => solid ? 110 + 88 * Math.sign(toward[axis]) * lamp[axis] : PLAIN);
    const rim = radius < 2.5 ? 1 : 1 - clamp(0.8 / radius, 0.05, 0.2);
    return (u, v) => {
      let [distance, face] = [Infinity, 0];
      for (let axis = 0; axis < 3; axis++) {
        const to = (Math.sign(toward[axis]) - u * right[axis] - v * up[axis]) / toward[axis];
        if (toward[axis] !== 0 && to < distance) [distance, face] = [to, axis];
      }
      let edge = 0;
      for (let axis = 0; axis < 3; axis++) {
        const at = Math.abs(u * right[axis] + v * up[axis] + distance * toward[axis]);
        if (axis !== face) edge = Math.max(edge, at);
      }
      if (edge > 1.001) return -1;
      if (glassy) return edge > rim ? 195 : 256 + shades[face];
      return shades[face] * (edge > rim ? 0.8 : 1);
    };
  },
};

/** Samples a shader around a middle that lies `(phaseX, phaseY)` into a pixel. */
function makeSprite(shader, {radius, reach, opacity, glow}, phaseX, phaseY) {
  const half = Math.ceil(radius * reach + (glow ? 5 : 0));
  const side = 2 * half + 1;
  const grid = radius < 6 ? 4 : radius < 40 ? 2 : 1;
  const [shades, alphas] = [new Uint8Array(side * side), new Uint8Array(side * side)];
  const spans = new Uint16Array(2 * side);
  for (let y = 0, at = 0; y < side; y++) {
    for (let x = 0; x < side; x++, at++) {
      let [sum, cover] = [0, 0];
      for (let sample = 0; sample < grid * grid; sample++) {
        const u = (x - half - phaseX + (sample % grid + 0.5) / grid) / radius;
        const v = (half + phaseY - y - (Math.floor(sample / grid) + 0.5) / grid) / radius;
        const shade = shader(u, v);
        const weight = shade < 0 ? 0 : shade < 256 ? 1 : 0.5;
        sum += weight * (shade % 256);
        cover += weight;
      }
      const away = Math.hypot(x - half - phaseX + 0.5, y - half - phaseY + 0.5) / half;
      const halo = glow ? 0.4 * Math.max(1 - away, 0) ** 2 : 0;
      shades[at] = cover > 0 ? sum / cover : PLAIN;
      alphas[at] = Math.round(255 * opacity * (halo + (1 - halo) * cover / grid ** 2));
      if (alphas[at] === 0) continue;
      if (spans[2 * y + 1] === 0) spans[2 * y] = x;
      spans[2 * y + 1] = x + 1;
    }
  }
  return {half, side, shades, alphas, spans};
}

/** A look's sprites at one size and view, for each place within a pixel and each direction. */
class SpriteSheet {
  constructor(look, radius, camera, glow) {
    const {solid, right, up, toward} = camera;
    this.shader = SHADERS[look.glyph];
    this.style = {solid, right, up, toward, radius, glow, opacity: look.opacity,
                  glassy: solid && look.opacity < 1,
                  reach: look.glyph === 'cube' && solid ? 1.74 : glow ? 1.7 : 1.2};
    this.turns = look.glyph === 'arrow' ? 48 : 1;
    this.phases = radius > 12 ? 1 : this.turns > 1 ? 2 : 3;
    this.sprites = new Array(this.turns * this.phases ** 2).fill(null);
  }

  /** Sizes go in steps of 3%, so that a sheet lasts while the camera drifts. */
  static of(look, radius, camera, glow) {
    const stepped = 1.03 ** Math.ceil(Math.log(radius) / Math.log(1.03));
    const key = [stepped, glow, look.glyph === 'cube' && camera.toward].join();
    if (look.sheetKey !== key) {
      Object.assign(look, {sheetKey: key, sheet: new SpriteSheet(look, stepped, camera, glow)});
    }
    return look.sheet;
  }

  at(x, y, angle) {
    const {phases, turns} = this;
    const phaseX = Math.floor((x - Math.floor(x)) * phases);
    const phaseY = Math.floor((y - Math.floor(y)) * phases);
    const turn = Math.round(turns * (1 + angle / (2 * Math.PI))) % turns;
    return this.sprites[(turn * phases + phaseY) * phases + phaseX] ??= makeSprite(
        this.shader({...this.style, angle: 2 * Math.PI * turn / turns}), this.style,
        (phaseX + 0.5) / phases, (phaseY + 0.5) / phases);
  }
}

const ramps = new Map();

/** A color's 256 shades, as pixels without alpha. Shadows lean toward blue. */
function rampOf(color) {
  if (!ramps.has(color)) {
    if (ramps.size > 8192) ramps.clear();
    ramps.set(color, Int32Array.from({length: 256}, (_, shade) => {
      const [end, share] = shade < PLAIN ? [[6, 8, 26], 1 - shade / PLAIN]
                                         : [[255, 255, 255], (shade - PLAIN) / 110];
      const [red, green, blue] = mix(channels(color), 1 - share, end, share);
      return blue << 16 | green << 8 | red;
    }));
  }
  return ramps.get(color);
}
)js";

}  // namespace throng::detail::viewer
