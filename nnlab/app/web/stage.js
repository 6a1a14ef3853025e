// The viewer, live. One request is in flight at a time: an event, a new size, or a wish for frames that are missing.
// What changes the scene goes through Streamlit. The rest takes the quick route, or Streamlit if that is closed.

const PATIENCE = 8000;
const REPLACED_BY_NEXT = ["slide", "query", "window"];
const NO_SERVER = "The server does not answer. Your change will be made when it is back.";

// What the last stage had not got through when its session ended. A new session may build a new stage.
let unsent = null;

class Stage {
  constructor(parent) {
    this.viewer = new Viewer(parent);
    this.gestures = new Gestures(this.viewer, (event, isLive) => this.send(event, isLive));
    Object.assign(this, { queue: [], arrivals: Promise.resolve(), restUntil: 0 });
    this.viewer.root.stage = this;
    this.viewer.onSlide = () => this.pump();
    this.viewer.onRelease = this.viewer.onType = (value, wasPlaying) => this.send({ type: "slide", path: this.viewer.slider.path, value, wasPlaying });
    new ResizeObserver(() => this.tick()).observe(this.viewer.root);
    this.timer = setInterval(() => this.tick(), 200);
    this.listening = new AbortController();
    const { signal } = this.listening;
    document.addEventListener("keydown", (event) => this.undoKey(event), { signal, capture: true });
    // Whatever the visitor reaches for next must act on the value that is on screen.
    for (const kind of ["pointerdown", "keydown"]) {
      const stop = (event) => this.viewer.sliderRow.contains(event.target) && event.key !== "Tab" || this.viewer.stopPlaying();
      document.addEventListener(kind, stop, { signal, capture: true });
    }
  }

  /** The finished gestures that Python has not confirmed. */
  get unconfirmed() {
    const { inFlight, queue } = this;
    return inFlight?.event && !inFlight.live ? [inFlight.event, ...queue] : queue;
  }

  undoKey(event) {
    const key = event.key?.toLowerCase();
    // A closed menu keeps the focus after a choice, but nobody is typing in it.
    const isTyping = event.target.matches?.("textarea, input:not([type=range], [type=radio], [type=checkbox], [type=file], [aria-expanded=false])");
    if (!(event.ctrlKey || event.metaKey) || isTyping || !this.gestures.edits || !["z", "y"].includes(key)) return;
    event.preventDefault();
    this.send({ type: key === "y" || event.shiftKey ? "redo" : "undo" });
  }

  /** Notices a new theme, size or pixel density, and a request that was lost. */
  tick() {
    const { viewer } = this;
    if (!viewer.root.isConnected) {
      clearInterval(this.timer);
      if (this.packet) unsent = { token: this.packet.token, path: this.path, events: this.unconfirmed };
      return this.listening.abort();
    }
    if (!this.packet) return;
    if (!this.gestures.isActive) this.measure();
    if (this.inFlight && this.inFlight.waits !== false && performance.now() - this.askedAt > 700 && !viewer.message) {
      viewer.message = "Working…";
      viewer.redraw();
    }
    if (this.unconfirmed.length && viewer.message !== NO_SERVER && !document.querySelector("[data-test-connection-state=CONNECTED]")) {
      viewer.message = NO_SERVER;
      viewer.redraw();
    }
    if (this.inFlight && performance.now() - this.sentAt > PATIENCE) this.postToStreamlit({ ...this.inFlight, again: this.sentAt });
    this.pump();
  }

  measure() {
    const { viewer, packet } = this, { root } = viewer;
    const [r, g, b] = getComputedStyle(root.closest(".stApp") ?? document.body).backgroundColor.match(/\d+/g).map(Number);
    const scrolled = root.closest('[data-testid="stMain"]')?.scrollTop ?? 0;
    const room = innerHeight - viewer.holder.getBoundingClientRect().top - scrolled - 42 - 6;
    const state = { mode: r + g + b < 384 ? "dark" : "light", width: root.clientWidth, zoom: packet.zoom, ratio: devicePixelRatio };
    if (Object.keys(state).some((key) => viewer[key] !== state[key])) viewer.redraw();
    Object.assign(viewer, state);
    const width = Math.max(Math.floor(state.width / state.zoom), 280), height = packet.fills ? Math.max(Math.floor(room / state.zoom), 340) : 500;
    const density = Math.min(devicePixelRatio * state.zoom, Math.max(Math.sqrt(1.3e6 / (width * height)), 0.5));
    this.room = { width, height, density: Math.floor(density * 4) / 4, mode: state.mode };
  }

  send(event, isLive = false) {
    this.preview = isLive ? event : null;
    this.isPreviewNew = isLive;
    if (!isLive && this.queue.at(-1)?.type === event.type && REPLACED_BY_NEXT.includes(event.type)) this.queue.pop();
    if (!isLive) this.queue.push(event);
    this.pump();
  }

  /** The stops without an exact frame: the slider's own first, then outward. */
  missing() {
    const { frames, slider, stop } = this.viewer;
    const others = slider?.ahead && this.packet.isQuick ? [...slider.stops.keys()] : [];
    const stops = [stop, ...others.filter((other) => other !== stop).sort((a, b) => Math.abs(a - stop) - Math.abs(b - stop))];
    return stops.filter((own) => !(frames[own]?.progress >= 1));
  }

  next() {
    const isCoarse = this.viewer.figure?.progress < 1, { room } = this.packet;
    if (this.queue.length) return { event: this.queue.shift() };
    if (this.preview && (this.isPreviewNew || isCoarse)) {
      this.isPreviewNew = false;
      return { event: this.preview, live: true };
    }
    if (this.gestures.isActive || document.hidden) return null;
    if (Object.keys(room).some((key) => room[key] !== this.room[key])) return {};
    const want = this.missing();
    if (!want.length || (want[0] !== this.viewer.stop && performance.now() < this.restUntil)) return null;
    return { want: want.slice(0, 40), waits: want[0] === this.viewer.stop, key: this.packet.key };
  }

  pump() {
    if (!this.packet || this.inFlight || !this.viewer.root.isConnected) return;
    const request = this.next();
    if (request) this.post({ ...request, id: Math.random().toString(36).slice(2), token: this.packet.token, room: this.room });
    const isReady = !this.inFlight && !this.missing().length;
    const state = isReady ? "ready" : !this.inFlight || this.inFlight.waits === false ? "shown" : "busy";
    if (this.viewer.root.dataset.state !== state) this.viewer.root.dataset.state = state;
  }

  postToStreamlit(request) {
    this.sentAt = performance.now();
    this.setState("request", request);
  }

  async post(request) {
    Object.assign(this, { inFlight: request, askedAt: performance.now() });
    if (request.event && !request.live) return this.postToStreamlit(request);
    this.sentAt = Infinity;
    try {
      const response = await fetch("stage-frames", { method: "POST", body: JSON.stringify(request) });
      if (!response.ok) throw new Error(response.statusText);
      this.accept(await unpack(new Uint8Array(await response.arrayBuffer())), request.id);
    } catch {
      if (this.inFlight === request && this.viewer.root.isConnected) this.postToStreamlit(request);
    }
  }

  receive(bytes) {
    this.arrivals = this.arrivals.then(() => unpack(bytes)).then((packet) => this.accept(packet, packet.lastEvent)).catch(console.error);
  }

  /** Gestures made while the server was away are sent again to the session that follows. */
  takeOverGestures(packet) {
    const isRebuilt = unsent && unsent.token !== packet.token && unsent.path === location.pathname;
    this.queue = isRebuilt ? unsent.events : this.unconfirmed;
    this.path = location.pathname;
    unsent = null;
  }

  accept(packet, answered) {
    const { viewer, gestures } = this, isNewSession = packet.token !== this.packet?.token;
    const wasAhead = answered === this.inFlight?.id && Boolean(this.inFlight?.want);
    if (isNewSession) this.takeOverGestures(packet);
    if (answered === this.inFlight?.id || isNewSession) this.inFlight = null;
    if (!isNewSession && packet.serial < this.packet.serial) return this.pump(); // Overtaken on the other route.
    const isCalm = !this.inFlight?.event && !this.queue.length;
    if (isCalm && !gestures.isActive) {
      if (viewer.view) viewer.redraw();
      viewer.view = gestures.keyed = null;
    }
    if (isCalm && !viewer.isSliding) viewer.isHeld = false;
    if (isCalm && gestures.tool !== packet.tool) {
      gestures.tool = packet.tool;
      gestures.refresh();
    }
    if (packet.revision !== this.packet?.revision) dispatchEvent(new CustomEvent("nnlab-revision", { detail: packet.revision }));
    if (packet.key !== this.packet?.key) viewer.frames = {};
    else if (packet.value !== this.packet.value) delete viewer.frames[-1];
    if (packet.isBusy) this.restUntil = performance.now() + 400 + 800 * Math.random();
    Object.assign(viewer.frames, packet.frames);
    this.packet = packet;
    // A refusal stays up while frames ahead arrive.
    const message = packet.message || (wasAhead && !["Working…", NO_SERVER].includes(viewer.message) ? viewer.message : "");
    if (message !== viewer.message) viewer.redraw();
    viewer.message = message;
    viewer.setSlider(packet.slider, packet.stop, packet.value);
    viewer.bar.style.display = packet.hasBar ? "" : "none";
    viewer.sliderRow.style.display = packet.fills ? "" : "none";
    Object.assign(gestures, { isPresenting: packet.zoom > 1 });
    gestures.buttons.undo.disabled = !packet.canUndo;
    gestures.buttons.redo.disabled = !packet.canRedo;
    gestures.buttons.reset.disabled = !packet.canReset;
    for (const [tool, hint] of Object.entries(packet.toolHints)) gestures.buttons[tool].title = hint;
    if (!this.room || packet.zoom !== viewer.zoom) this.measure();
    // In a drag, the next request leaves first, so that Python works on it while this picture is painted.
    if (viewer.figure !== viewer.nearestFrame()) viewer[gestures.isActive || viewer.isSliding ? "redraw" : "render"]();
    this.pump();
  }
}

// Streamlit calls this again with each new `data`, so the stage lives on the element.
export default function ({ parentElement, data, setStateValue }) {
  if (!parentElement.stage?.viewer.root.isConnected) parentElement.stage = new Stage(parentElement);
  parentElement.stage.setState = setStateValue;
  parentElement.stage.receive(data);
}
