// The controls, and the one place that knows which frame is shown.

const LEAST_SPAN = 30;

class Viewer {
  constructor(model) {
    this.model = model;
    this.rows = buildRows(model);
    this.frame = model.first;
    /** The frames that the lanes show. */
    this.window = { first: model.first, span: Math.min(3 * model.tickRate, model.end - model.first) };
    /** The request for the next animation frame, while playing. */
    this.playing = null;
  }

  /** Shows a frame. The lanes scroll to keep it in their middle, unless they are being dragged on. */
  show(frame, { scroll = true } = {}) {
    const { model } = this;
    this.frame = clamp(Math.round(frame) || 0, model.first, model.end - 1);
    if (scroll) this.scrollTo(this.frame - Math.floor(this.window.span / 2));
    byId('scrub').value = byId('frame').value = this.frame;
    showFrame(model, this.frame);
    this.draw();
  }

  /** Pauses on a frame. */
  go(frame, options) {
    this.pause();
    this.show(frame, options);
  }

  draw() {
    drawLanes(this.model, this.rows, this.lanesView(), this.frame);
    if (this.model.shapes) drawStage(this.model, this.frame, byId('boxes').checked);
  }

  lanesView() {
    return lanesView(this.window.first, this.window.span);
  }

  scrollTo(first) {
    this.window.first = clamp(first, this.model.first, this.model.end - this.window.span);
  }

  zoom(factor) {
    const span = Math.max(Math.round(this.window.span * factor), LEAST_SPAN);
    this.window.span = Math.min(span, this.model.end - this.model.first);
    this.show(this.frame);
  }

  goToEvent(direction) {
    const { events } = this.model;
    const event = events[direction > 0 ? countUpTo(events, this.frame) : countUpTo(events, this.frame - 1) - 1];
    this.go(event?.[0] ?? this.frame);
  }

  toggle() {
    if (this.playing !== null) return this.pause();
    const { first, end, tickRate } = this.model;
    const speed = () => Number(byId('speed').value);
    const finished = () => this.frame === (speed() > 0 ? end - 1 : first);
    if (finished()) this.show(speed() > 0 ? first : end - 1);
    let [exact, before] = [this.frame, null];
    const tick = now => {
      // A tab that was hidden goes on from where it was.
      exact += (Math.min(now - (before ?? now), 250) / 1000) * tickRate * speed();
      before = now;
      if (Math.round(exact) !== this.frame) this.show(exact);
      if (finished()) this.pause();
      else this.playing = requestAnimationFrame(tick);
    };
    this.playing = requestAnimationFrame(tick);
    byId('play').ariaPressed = true;
  }

  pause() {
    cancelAnimationFrame(this.playing);
    this.playing = null;
    byId('play').ariaPressed = false;
  }
}

function bindButtons(viewer) {
  const { first, end, tickRate } = viewer.model;
  const stride = event => (event.shiftKey ? tickRate : 1);
  const actions = [
    [' ', 'play', () => viewer.toggle()],
    ['ArrowLeft', 'back', event => viewer.go(viewer.frame - stride(event))],
    ['ArrowRight', 'forward', event => viewer.go(viewer.frame + stride(event))],
    ['[', 'previous-event', () => viewer.goToEvent(-1)],
    [']', 'next-event', () => viewer.goToEvent(1)],
    ['-', 'zoom-out', () => viewer.zoom(2)],
    ['+', 'zoom-in', () => viewer.zoom(0.5)],
    ['Home', null, () => viewer.go(first)],
    ['End', null, () => viewer.go(end - 1)],
  ];
  for (const [, id, act] of actions) byId(id)?.addEventListener('click', act);
  addEventListener('keydown', event => {
    const [, , act] = actions.find(([key]) => key === event.key) ?? [];
    if (!act || event.ctrlKey || event.metaKey || event.altKey || event.target === byId('frame')) return;
    event.preventDefault();
    act(event);
  });
  // Otherwise a space would also press whichever button has the focus.
  addEventListener('keyup', event => event.key === ' ' && event.preventDefault());
}

function bindScrubbing(viewer) {
  const { first, end } = viewer.model;
  for (const [input, when] of [[byId('scrub'), 'input'], [byId('frame'), 'change']]) {
    Object.assign(input, { min: first, max: end - 1 });
    input.addEventListener(when, () => viewer.go(Number(input.value)));
  }
  const lanes = byId('lanes');
  const drag = event => viewer.go(viewer.lanesView().frame(Math.max(event.offsetX, GUTTER)), { scroll: false });
  lanes.addEventListener('pointerdown', event => {
    lanes.setPointerCapture(event.pointerId);
    drag(event);
  });
  lanes.addEventListener('pointermove', event => {
    if (lanes.hasPointerCapture(event.pointerId)) drag(event);
    lanes.title = tellLanes(viewer.rows, viewer.lanesView(), event.offsetX, event.offsetY);
  });
  byId('events').addEventListener('click', ({ target }) => {
    if (target.closest('li')) viewer.go(Number(target.closest('li').dataset.frame));
  });
}

function markDivergence(viewer) {
  const { first, end, report: { frame } } = viewer.model;
  if (!(frame >= first && frame < end)) return;
  const marker = Object.assign(byId('marker'), { hidden: false, title: `Diverges at frame ${frame}` });
  marker.style.left = `${((frame - first + 0.5) / (end - first)) * 100}%`;
  marker.addEventListener('click', () => viewer.go(frame));
}

function start(model) {
  const viewer = new Viewer(model);
  byId('stage-panel').hidden = !model.shapes;
  byId('legend').hidden = !model.shapes?.changes.some(([, shapes]) => shapes?.some(([kind]) => kind in BOX_COLOURS));
  byId('boxes').addEventListener('change', () => viewer.draw());
  showHeader(model);
  bindButtons(viewer);
  bindScrubbing(viewer);
  markDivergence(viewer);
  const follow = () => viewer.go(Number(/^#frame=(\d+)$/.exec(location.hash)?.[1] ?? model.report.frame ?? 0));
  addEventListener('hashchange', follow);
  follow();
  const resized = new ResizeObserver(() => {
    drawOverview(model);
    viewer.draw();
  });
  ['left', 'stage-panel'].forEach(id => resized.observe(byId(id)));
  document.body.classList.add('ready');
}

start(await loadModel());
