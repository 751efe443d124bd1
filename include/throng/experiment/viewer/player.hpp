#pragma once

namespace throng::detail::viewer {

/// Time, the controls, and the loop that draws.
inline constexpr const char* player = R"js(
class Player {
  constructor(sources) {
    this.recordings = sources.map(source => new Recording(JSON.parse(source.textContent)));
    this.raster = new Raster(byId('bodies'));
    this.sharpness = 1;
    byId('scenes').hidden = sources.length < 2;
    byId('scenes').append(...this.recordings.map(({title}, scene) =>
        Object.assign(element('button', title), {onclick: () => this.open(scene)})));
    this.listenToControls();
    this.listenToPointer(byId('stage'));
    new ResizeObserver(() => this.refresh()).observe(byId('stage'));
    this.followAddress(new URLSearchParams(location.hash.slice(1)));
    requestAnimationFrame(time => this.tick(time));
  }

  /** Such as replay.html#scene=1&step=300&yaw=40&zoom=2&agent=7. A step starts it paused. */
  followAddress(address) {
    const number = (name, usual) => Number.parseFloat(address.get(name)) || usual;
    this.open(clamp(Math.floor(number('scene', 0)), 0, this.recordings.length - 1));
    this.play(!address.has('step'));
    this.seek(number('step', 0));
    this.camera.zoom = clamp(number('zoom', this.camera.zoom), 0.2, 200);
    if (this.camera.solid) this.camera.orbit(number('yaw', 0) * Math.PI / 180, 0);
    if (address.has('agent')) this.selection = {role: 'agent', id: number('agent', 0)};
  }

  open(scene) {
    const recording = this.recordings[scene];
    const camera = new Camera(recording);
    Object.assign(this, {recording, camera, cast: null, selection: null, step: 0, rest: 0});
    this.pace = recording.pace > 0 ? recording.pace
                                   : recording.lastStep / clamp(recording.lastStep / 30, 4, 40);
    this.legend = new Legend(recording, camera, () => this.refresh());
    [...byId('scenes').children].forEach((tab, at) => tab.setAttribute('aria-pressed', at === scene));
    document.title = byId('title').textContent = recording.title;
    byId('scrub').max = recording.lastStep;
    byId('hint').textContent =
      `Drag to ${camera.solid ? 'orbit' : 'pan'}, scroll to zoom, click to inspect.` +
        (recording.stride > 1 ? ` One step in ${format(recording.stride)} is kept.` : '');
    this.refresh();
  }

  refresh() {
    drawPlots(this.recording);
    this.stale = true;
    this.inspected = null;
  }

  play(playing) {
    if (playing && this.step >= this.recording.lastStep) this.seek(0);
    this.playing = playing;
    this.stale = true;
    byId('play').setAttribute('aria-label', playing ? 'Pause' : 'Play');
    byId('icon').setAttribute('d', playing ? 'M2 1h4v14h-4zM10 1h4v14h-4z' : 'M3 0l13 8l-13 8z');
  }

  seek(step) {
    this.step = clamp(step, 0, this.recording.lastStep);
    this.stale = true;
  }

  stepFrames(count) {
    const {frames} = this.recording;
    this.play(false);
    this.seek(frames[clamp(this.recording.locate(this.step).index + count, 0, frames.length - 1)].step);
  }

  listenToControls() {
    byId('play').onclick = () => this.play(!this.playing);
    byId('scrub').oninput = event => {
      this.play(false);
      this.seek(Number(event.target.value));
    };
    addEventListener('keydown', event => {
      const action = {
        ' ': () => this.play(!this.playing),
        ArrowLeft: () => this.stepFrames(-1),
        ArrowRight: () => this.stepFrames(1),
        Home: () => this.stepFrames(-Infinity),
        End: () => this.stepFrames(Infinity),
        Escape: () => this.select(null),
      }[event.key];
      if (!action || event.altKey || (event.key === ' ' && event.target.matches('button, select'))) return;
      event.preventDefault();
      action();
    });
  }

  listenToPointer(stage) {
    let dragged = null;
    const moveCamera = change => {
      change(this.camera);
      this.stale = true;
    };
    stage.onpointerdown = event => {
      stage.setPointerCapture(event.pointerId);
      dragged = {x: event.clientX, y: event.clientY, distance: 0};
    };
    stage.onpointermove = event => {
      if (!dragged) return;
      const [x, y] = [event.clientX - dragged.x, event.clientY - dragged.y];
      dragged = {x: event.clientX, y: event.clientY, distance: dragged.distance + Math.hypot(x, y)};
      const orbits = this.camera.solid && event.buttons === 1 && !event.shiftKey;
      moveCamera(camera => orbits ? camera.orbit(-x / 150, y / 150) : camera.pan(x, y));
    };
    stage.onpointerup = ({offsetX: x, offsetY: y}) => {
      if (dragged?.distance < 4) {
        const body = this.cast.pick(x, y);
        this.select(body < 0 ? {point: {x, y}} : this.cast.describe(body));
      }
      dragged = null;
    };
    stage.onpointercancel = () => { dragged = null; };
    stage.oncontextmenu = event => event.preventDefault();
    stage.ondblclick = () => moveCamera(camera => camera.reset());
    stage.addEventListener('wheel', event => {
      event.preventDefault();
      const factor = Math.exp(-event.deltaY / (event.deltaMode === 0 ? 500 : 15));
      moveCamera(camera => camera.zoomAt(factor, event.offsetX, event.offsetY));
    }, {passive: false});
  }

  select(selection) {
    this.selection = selection;
    this.refresh();
  }

  /** Plays on, and starts again after a short rest on the last frame. */
  advance(seconds) {
    this.rest = this.step < this.recording.lastStep ? 0 : this.rest + seconds;
    this.seek(this.rest > 2 ? 0 : this.step + seconds * this.pace * Number(byId('speed').value));
  }

  tick(time) {
    if (this.playing) this.advance(Math.min((time - (this.time ?? time)) / 1000, 0.25));
    this.time = time;
    if (this.stale) {
      const start = performance.now();
      this.draw();
      this.adapt(performance.now() - start);
    }
    requestAnimationFrame(next => this.tick(next));
  }

  /** While it plays, a slow machine paints the crowd with fewer pixels rather than less often. */
  adapt(milliseconds) {
    this.cost = 0.9 * (this.cost ?? 0) + 0.1 * Math.min(milliseconds, 60);
    if (this.cost < 22 && (this.cost > 7 || this.sharpness === 1)) return;
    this.sharpness = clamp(this.sharpness * (this.cost > 7 ? 0.8 : 1.25), 0.6 / devicePixelRatio, 1);
    this.cost = 14;
  }

  draw() {
    const {recording, camera, selection} = this;
    const {index, share} = recording.locate(this.step);
    if (this.cast?.index !== index) this.cast = new Cast(recording, index, camera.span);
    const cast = this.cast;
    camera.aim(index + share, byId('stage').clientWidth || 1, byId('stage').clientHeight || 1);
    cast.project(camera, share);
    const selected = selection?.role ? cast.find(selection.role, selection.id) : -1;

    const ground = prepare(byId('ground'), devicePixelRatio);
    drawGround(ground, camera, cast, share);
    drawInteractions(ground, cast);
    prepare(byId('bodies'), devicePixelRatio * (this.playing ? this.sharpness : 1));
    paintBodies(this.raster, camera, cast, share);
    drawOverlay(prepare(byId('overlay'), devicePixelRatio), camera, cast, selected);
    byId('scrub').value = this.step;
    setText(byId('clock'), `step ${format(Math.floor(this.step))} / ${format(recording.lastStep)}`);
    if (this.inspected !== cast) this.updatePanels(cast, selected);
    this.stale = false;
  }

  updatePanels(cast, selected) {
    const {caption, lost} = cast.frame;
    this.inspected = cast;
    this.legend.update(cast);
    setText(byId('caption'), caption);
    setText(byId('notice'), lost > 0 ? `Not shown, for want of a finite position: ${format(lost)}` : '');
    if (selected >= 0) {
      inspectBody(cast, selected);
    } else if (this.selection?.point) {
      inspectLayers(cast, this.camera, this.selection.point);
    } else {
      showFacts(this.selection ? 'Not in this frame' : null, []);
    }
  }
}

addEventListener('error', ({error}) => {
  if (error) setText(byId('notice'), `This recording cannot be shown: ${error.message}`);
});
window.player = new Player([...document.querySelectorAll('script[type="application/json"]')]);
)js";

}  // namespace throng::detail::viewer
