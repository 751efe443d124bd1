#pragma once

namespace throng::detail::viewer {

/// Paints sprites and lines into pixels, which for a crowd is far faster than canvas calls.
inline constexpr const char* raster = R"js(
/** `color` at `alpha` out of 255, behind a pixel. */
function behind(front, color, alpha) {
  const held = front >>> 24;
  if (held === 0) return alpha << 24 | color;
  const total = held + (alpha * (255 - held) * 257 + 257 >> 16);
  const share = total === 255 ? held + (held >> 7) : (held << 8) / total | 0;
  const outer = Math.imul(front & 0xff00ff, share) + Math.imul(color & 0xff00ff, 256 - share);
  const green = (front & 0xff00) * share + (color & 0xff00) * (256 - share);
  return total << 24 | outer >>> 8 & 0xff00ff | green >>> 8 & 0xff00;
}

/** Paints from front to back, so that most of a dense crowd costs one comparison a pixel. */
class Raster {
  constructor(canvas) { this.context = canvas.getContext('2d'); }

  /** Starts a picture of the canvas's size. */
  clear() {
    const {width, height} = this.context.canvas;
    if (this.width !== width || this.height !== height) {
      Object.assign(this, {width, height, image: new ImageData(width, height)});
      this.pixels = new Int32Array(this.image.data.buffer);
    }
    this.pixels.fill(0);
  }

  show() { this.context.putImageData(this.image, 0, 0); }

  /** `light` scales the shades, and is 256 for full. */
  sprite({half, side, shades, alphas, spans}, x, y, ramp, light) {
    const {pixels, width, height} = this;
    const left = Math.floor(x) - half;
    const top = Math.floor(y) - half;
    for (let row = Math.max(0, -top), rows = Math.min(side, height - top); row < rows; row++) {
      const first = Math.max(spans[2 * row], -left);
      const end = row * side + Math.min(spans[2 * row + 1], width - left);
      let to = (top + row) * width + left + first;
      for (let from = row * side + first; from < end; from++, to++) {
        const front = pixels[to];
        if (front >> 24 === -1) continue;
        pixels[to] = behind(front, ramp[shades[from] * light >> 8], alphas[from]);
      }
    }
  }

  /** A smooth line one pixel wide, whose opacity runs from `alpha` to `endAlpha`. */
  line(x, y, endX, endY, color, alpha, endAlpha = alpha) {
    const {pixels, width, height} = this;
    const steep = Math.abs(endY - y) > Math.abs(endX - x);
    const [start, end, side, rise] = steep ? [y, endY, x, endX - x] : [x, endX, y, endY - y];
    const [length, breadth, step, sidestep] =
        steep ? [height, width, width, 1] : [width, height, 1, width];
    const last = Math.min(Math.round(Math.max(start, end)), length);
    for (let along = Math.max(Math.round(Math.min(start, end)), 0); along < last; along++) {
      const share = (along + 0.5 - start) / (end - start);
      const across = side + share * rise - 0.5;
      if (!(across >= 0 && across < breadth - 1)) continue;
      const strength = 255 * (alpha + share * (endAlpha - alpha));
      const beyond = strength * (across - (across | 0)) | 0;
      const at = along * step + (across | 0) * sidestep;
      pixels[at] = behind(pixels[at], color, (strength | 0) - beyond);
      pixels[at + sidestep] = behind(pixels[at + sidestep], color, beyond);
    }
  }
}
)js";

}  // namespace throng::detail::viewer
