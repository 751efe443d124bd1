#pragma once

namespace throng::detail::viewer {

/// The page's elements and style. Its policy forbids every load from outside the file.
inline constexpr const char* markup = R"html(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Replay</title>
<style>
  :root { color-scheme: dark; --dim: #8c96aa; --line: #242c3d; --accent: #f5b942; }
  * { box-sizing: border-box; scrollbar-width: thin; scrollbar-color: #38435a transparent; }
  [hidden] { display: none !important; }
  body {
    margin: 0; height: 100vh; overflow: hidden; background: #0b0f17; color: #e8ecf4;
    font: 13px/1.4 system-ui, "Segoe UI", Helvetica, Arial, sans-serif;
    display: grid; grid-template: minmax(0, 1fr) auto / minmax(0, 1fr) 264px;
  }
  button, select { font: inherit; color: inherit; cursor: pointer; }
  #stage { position: relative; cursor: grab; touch-action: none; }
  #stage canvas { position: absolute; width: 100%; height: 100%; }
  #notice { position: absolute; margin: 12px; color: #ff8a80; }
  aside {
    grid-area: 1 / 2 / 3; display: flex; flex-direction: column; gap: 10px; padding: 16px 12px 10px;
    background: #121824; border-left: 1px solid var(--line); overflow-wrap: anywhere;
  }
  h1 { margin: 0; font-size: 19px; line-height: 1.2; }
  h2 { margin: 0 0 4px; font-size: 14px; }
  h3 {
    margin: 9px 0 2px; color: var(--dim); font-size: 10px; letter-spacing: .1em;
    text-transform: uppercase;
  }
  #caption { margin: 0; color: var(--accent); }
  #scenes { display: flex; flex-wrap: wrap; gap: 4px; }
  #scenes button, select {
    padding: 3px 8px; border: 1px solid var(--line); border-radius: 5px; background: #1a2232;
  }
  #scenes [aria-pressed=true] { border-color: var(--accent); }
  #legend { flex: 1; min-height: 0; overflow-y: auto; }
  #legend button {
    display: flex; align-items: center; gap: 8px; width: 100%; padding: 1px 2px; border: 0;
    background: none; text-align: left;
  }
  #legend.long { display: grid; grid-template-columns: 1fr 1fr; align-content: start; gap: 0 6px;
                 font-size: 11px; }
  #legend.long :is(h3, .wide) { grid-column: span 2; }
  #legend.long button { gap: 4px; }
  #legend button:hover { background: #1a2232; }
  #legend [aria-pressed=false] { opacity: .35; }
  #legend canvas { flex: none; width: 16px; height: 16px; }
  #legend output { flex: none; margin-left: auto; color: var(--dim); }
  output, dd { font-variant-numeric: tabular-nums; }
  #inspector {
    max-height: 45%; overflow-y: auto; padding: 10px; border-radius: 8px; background: #1a2232;
  }
  dl { display: grid; grid-template-columns: fit-content(50%) 1fr; gap: 1px 10px; margin: 0; }
  dt, #hint { margin: 0; color: var(--dim); }
  dd { margin: 0; text-align: right; }
  #hint { font-size: 11px; }
  footer {
    display: flex; align-items: center; gap: 12px; padding: 8px 14px; background: #121824;
    border-top: 1px solid var(--line);
  }
  #play { flex: none; width: 34px; height: 34px; border: 0; border-radius: 50%; padding: 9px;
          background: var(--accent); }
  #play svg { display: block; fill: #121824; }
  #timeline { position: relative; flex: 1; height: 42px; border-radius: 5px; background: #0b0f17; }
  #timeline > * { position: absolute; width: 100%; height: 100%; margin: 0; }
  #scrub { appearance: none; background: none; cursor: ew-resize; }
  #scrub::-webkit-slider-thumb { appearance: none; width: 3px; height: 42px; background: #fff; }
  #scrub::-moz-range-thumb { width: 3px; height: 42px; border: 0; background: #fff; }
  #clock { min-width: 9em; color: var(--dim); text-align: right; }
  @media (max-width: 700px) {
    body { grid-template: minmax(0, 1fr) auto 35vh / minmax(0, 1fr); }
    aside { grid-area: 3 / 1; }
  }
</style>
<main id="stage">
  <canvas id="ground"></canvas><canvas id="bodies"></canvas><canvas id="overlay"></canvas>
  <p id="notice" role="alert"></p>
</main>
<footer>
  <button id="play"><svg viewBox="0 0 16 16"><path id="icon"/></svg></button>
  <div id="timeline">
    <canvas id="plots"></canvas>
    <input id="scrub" type="range" step="any" aria-label="Step">
  </div>
  <output id="clock"></output>
  <select id="speed" aria-label="Speed">
    <option value="0.1">0.1×<option value="0.25">0.25×<option value="0.5">0.5×
    <option value="1" selected>1×<option value="2">2×<option value="4">4×<option value="8">8×
  </select>
</footer>
<aside>
  <h1 id="title"></h1>
  <p id="caption"></p>
  <nav id="scenes"></nav>
  <div id="legend"></div>
  <section id="inspector" hidden><h2 id="subject"></h2><dl id="facts"></dl></section>
  <p id="hint"></p>
</aside>
)html";

}  // namespace throng::detail::viewer
