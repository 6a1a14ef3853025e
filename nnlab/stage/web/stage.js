// The viewer, live. One request is under way at a time: a gesture, new sizes, or a wish for frames that are missing.
// Its host, the app or a notebook, carries them. What changes no scene takes the quick route, if there is one.
// Only on a slow network do the previews of a drag overlap.

/** @import { Frames, Gesture, Mode, SliderSpec } from "../../render/web/types.js" */
import { byName, unpack } from "../../render/web/packet.js";
import { Viewer } from "../../render/web/viewer.js";
import { Keyboard } from "./keyboard.js";
import { Pointer } from "./pointer.js";
import { Toolbar } from "./toolbar.js";
import { Zoom } from "./zoom.js";

/** @typedef {(gesture: Gesture, isLive?: boolean) => void} Send */
/** @typedef {{ map_sizes: Record<string, number[]>, density: number, mode: Mode }} Viewport */

/** @typedef {{ event?: Gesture, live?: boolean, want?: number[], waits?: boolean, polls?: boolean, key?: string }} Wish See `frames.py`. */
/** @typedef {Wish & { id: string, token: string, viewport: Viewport, size: number[], known?: string[], again?: number }} Request */

/**
 * @typedef {object} Host
 * @property {boolean} isWholePage Whether the stage is what the page is about, and may take its keys.
 * @property {() => boolean} isConnected
 * @property {() => Mode} themeMode
 * @property {(viewer: Viewer) => number} heightFor The pixels that the picture may take.
 * @property {(request: Request) => void} post The answer comes to `receive`.
 * @property {(request: Request) => Promise<Uint8Array | null>} [postQuickly] Null if that route is closed.
 * @property {(packet: any) => void} [onPacket] Before its picture is shown.
 */

/**
 * What `answer` in `frames.py` sends.
 * @typedef {object} Packet
 * @property {Frames} frames
 * @property {string} token
 * @property {number} serial
 * @property {number} milliseconds What the answer took in Python.
 * @property {string} lastEvent
 * @property {string} key
 * @property {Viewport} viewport
 * @property {SliderSpec | null} slider
 * @property {number | null} value
 * @property {number} stop
 * @property {boolean} isQuick
 * @property {boolean} isBusy
 * @property {number} pause For a busy server: more milliseconds before the next poll.
 * @property {boolean} isWorking On slow numbers, in the background.
 * @property {Record<string, boolean>} enabled For the toolbar's buttons.
 * @property {string} tool
 * @property {Record<string, string>} toolHints
 * @property {string} message
 * @property {string} revision
 * @property {boolean} fills
 */

// In milliseconds.
const TICK = 200;
const SLOW_AFTER = 700;
const LOST_AFTER = 8000;
const POLL_EVERY = 30; // At first. Work that has taken longer than the next number is asked about at every tick.
const WAIT_FOR_NUMBERS = 600; // Before frames ahead are fetched without them, and then once more with them.
const PREVIEW_EVERY = 30; // At most, where they overlap.

const MAX_OVERLAPPING = 4;
const MAX_WANTED = 40;
const PIXEL_BUDGET = 900_000; // For all maps of a picture together.
const REPLACED_BY_NEXT = ["slide", "query", "window", "line", "turn"];
const WORKING = "Working…";
const NO_SERVER = "The server does not answer. Your change will be made when it is back.";

/**
 * What the last stage had not got through when its session ended. A new session may build a new stage.
 * @type {{ token: string, path: string, gestures: Gesture[] } | null}
 */
let leftOver = null;

export class Stage {
  /** @type {Gesture[]} Finished ones, which wait their turn. */
  #queue = [];
  /** @type {Gesture | null} */
  #preview = null;
  #isPreviewNew = false;
  /** @type {Request | null} */
  #request = null;
  #nOverlapping = 0; // Previews that are under way besides that request.
  #previewedAt = 0;
  /** The last quick answer's milliseconds in Python, and about how many it spent on the way. */
  #delay = { python: 0, network: 0 };
  #askedAt = 0;
  #sentAt = 0;
  #restUntil = 0;
  #workingSince = 0;
  #nextPoll = 0;
  /** @type {number[]} Of the whole stage, for an export "as on screen". */
  #size = [0, 0];
  #path = location.pathname;
  #arrivals = Promise.resolve();
  #listening = new AbortController();
  #timer = setInterval(() => this.#tick(), TICK);
  /** @type {Packet | undefined} The latest. */
  packet;

  /**
   * @param {HTMLElement} parent
   * @param {Host} host
   */
  constructor(parent, host) {
    this.host = host;
    /** @type {Send} */
    const send = (gesture, isLive = false) => this.send(gesture, isLive);
    const { signal } = this.#listening;
    this.viewer = new Viewer(parent);
    this.toolbar = new Toolbar(this.viewer, send);
    this.zoom = new Zoom(this.viewer, send);
    this.pointer = new Pointer(this.viewer, this.toolbar, this.zoom, send);
    this.keyboard = new Keyboard(this.viewer, this.toolbar, this.zoom, send, signal);
    this.keyboard.hasWholePage = host.isWholePage;
    this.toolbar.onZoom = (factor) => this.zoom.by(factor);
    Object.assign(this.viewer.root, { stage: this }); // For tests.

    const { viewer } = this;
    const { slider } = viewer;
    // After the layout has run its course, so that every map has its new size.
    viewer.onResize = () => setTimeout(() => this.#ask());
    slider.onRelease = (value, wasPlaying) => send({ type: "slide", path: slider.spec?.path, value, wasPlaying });
    slider.onType = (value) => slider.onRelease(value, false);
    slider.onRefuse = (message) => this.#say(message);
    slider.onSlide = () => {
      viewer.shared.steadier.hold(true);
      viewer.redraw();
      this.#ask();
    };
    // Whatever the visitor reaches for next must act on the value that is on screen.
    for (const kind of ["pointerdown", "keydown"]) {
      document.addEventListener(kind, (event) => this.#isForSlider(event) || slider.stopPlaying(), { signal, capture: true });
    }
    addEventListener("resize", () => this.#tick(), { signal });
  }

  /** @param {Event} event */
  #isForSlider(event) {
    const isLeaving = event instanceof KeyboardEvent && event.key === "Tab";
    return event.target instanceof Node && this.viewer.slider.element.contains(event.target) && !isLeaving;
  }

  get #isHandOnMap() {
    return this.pointer.isActive || this.zoom.isActive;
  }

  /** The finished gestures that Python has not confirmed. */
  get #unconfirmed() {
    const request = this.#request;
    return request?.event && !request.live ? [request.event, ...this.#queue] : this.#queue;
  }

  /** @param {string} message */
  #say(message) {
    if (message !== this.viewer.message) this.viewer.redraw();
    this.viewer.message = message;
  }

  /** Notices a new theme or window, a slow or lost request, and the end of this stage. */
  #tick() {
    const request = this.#request;
    // A notebook takes a cell off the page while it is out of sight, and ends the stage itself.
    if (!this.viewer.root.isConnected) return this.host.isWholePage ? this.end() : undefined;
    if (!this.packet) return;
    if (!this.#isHandOnMap) this.#fitWindow(this.packet);

    const now = performance.now();
    if (this.#unconfirmed.length && !this.host.isConnected()) this.#say(NO_SERVER);
    else if (request && request.waits !== false && now - this.#askedAt > SLOW_AFTER) this.#say(this.viewer.message || WORKING);
    if (request && now - this.#sentAt > LOST_AFTER) this.#postToHost({ ...request, again: now });
    this.#ask();
  }

  end() {
    clearInterval(this.#timer);
    this.#listening.abort();
    if (this.packet && this.host.isWholePage) leftOver = { token: this.packet.token, path: this.#path, gestures: this.#unconfirmed };
  }

  /** @param {Packet} packet */
  #fitWindow({ fills }) {
    const { viewer } = this;
    const mode = this.host.themeMode();
    if (mode !== viewer.shared.mode) viewer.redraw();
    viewer.shared.mode = mode;
    viewer.root.classList.toggle("nn-fills", fills);
    viewer.slider.element.hidden = !fills;
    viewer.measureType();
    this.#size = [viewer.root.clientWidth, viewer.root.clientHeight].map((side) => Math.round(side / viewer.shared.unit));
    if (!fills) return;
    viewer.root.style.setProperty("--nn-height", `${Math.floor(this.host.heightFor(viewer))}px`);
  }

  /**
   * The room that the layout has given each map, and how finely it can be drawn.
   * @returns {Viewport | null} Null while a map has yet to be laid out.
   */
  #viewport() {
    const { viewer } = this;
    const { mode, unit } = viewer.shared;
    /** @type {Record<string, number[]>} */
    const sizes = {};
    let area = 0;
    for (const { plot, room, mapping } of viewer.maps) {
      if (!mapping) return null;
      const [width, height] = sizes[plot.room ?? ""] ?? [Infinity, Infinity];
      sizes[plot.room ?? ""] = [Math.min(width, room.width), Math.min(height, room.height)];
      area += room.width * room.height;
    }
    const finest = Math.min(devicePixelRatio * unit, Math.max(Math.sqrt(PIXEL_BUDGET / area), 0.5), 4);
    return { map_sizes: sizes, density: Math.max(Math.floor(4 * finest) / 4, 0.25), mode };
  }

  /**
   * @param {Gesture} gesture
   * @param {boolean} isLive
   */
  send(gesture, isLive) {
    this.#preview = isLive ? gesture : null;
    this.#isPreviewNew = isLive;
    if (isLive) {
      this.viewer.shared.steadier.hold(true);
    } else {
      if (this.#queue.at(-1)?.type === gesture.type && REPLACED_BY_NEXT.includes(gesture.type)) this.#queue.pop();
      this.#queue.push(gesture);
    }
    this.#ask();
  }

  /**
   * The stops without an exact frame, the slider's own first.
   * @param {Packet} packet
   */
  #missingStops({ isQuick, isWorking }) {
    const { frames, slider } = this.viewer;
    const others = slider.spec?.ahead && isQuick ? inLoadingOrder(slider.stops.length, slider.stop) : [];
    const isFinal = (/** @type {number} */ stop) => frames[stop]?.progress >= 1 && (isWorking || !frames[stop].is_waiting);
    return [slider.stop, ...others].filter((stop) => !isFinal(stop));
  }

  /**
   * @param {Packet} packet
   * @returns {Wish & { viewport?: Viewport } | null}
   */
  #nextWish(packet) {
    const { picture, slider } = this.viewer;
    if (this.#queue.length) return { event: this.#queue.shift() };
    if (this.#preview && (this.#isPreviewNew || (picture?.progress ?? 1) < 1)) {
      this.#isPreviewNew = false;
      return { event: this.#preview, live: true };
    }
    if (this.#isHandOnMap || document.hidden) return null;
    if (!slider.isSliding) {
      const viewport = this.#viewport();
      if (!viewport) return null;
      if (!isSame(viewport, packet.viewport)) return { viewport };
    }
    const now = performance.now();
    const want = this.#missingStops(packet);
    const waits = want[0] === slider.stop;
    const expectsNumbers = packet.isWorking && now < this.#workingSince + WAIT_FOR_NUMBERS && !slider.isSliding;
    const hasRested = now >= this.#restUntil;
    const isBlank = waits && !(slider.stop in this.viewer.frames);
    if (isBlank || (hasRested && (waits || (want.length && !expectsNumbers)))) {
      return { want: want.slice(0, MAX_WANTED), waits, key: packet.key };
    }
    return packet.isWorking && now >= this.#nextPoll ? { polls: true, waits: false, key: packet.key } : null;
  }

  /** Sends the next request, if none is under way and there is something to ask. */
  #ask() {
    const { packet, viewer } = this;
    if (!packet || !viewer.root.isConnected) return;
    if (this.#request || this.#nOverlapping) return void this.#overlapPreview(packet);
    const wish = this.#nextWish(packet);
    if (wish) this.#post(this.#requestFor(wish, packet));

    let state = this.#missingStops(packet).length || packet.isWorking ? "shown" : "ready";
    if ((wish && wish.waits !== false) || viewer.maps.some(({ mapping }) => !mapping)) state = "busy";
    if (viewer.root.dataset.state !== state) viewer.root.dataset.state = state;
  }

  /**
   * @param {Wish & { viewport?: Viewport }} wish
   * @param {Packet} packet
   * @returns {Request}
   */
  #requestFor(wish, { viewport, token }) {
    if (wish.live) this.#previewedAt = performance.now();
    return { viewport, ...wish, size: this.#size, id: Math.random().toString(36).slice(2), token };
  }

  /**
   * While previews are on their way through the network, Python has time for more. It never gets a queue of them.
   * @param {Packet} packet
   */
  async #overlapPreview(packet) {
    const { python, network } = this.#delay;
    const pause = Math.max(python, PREVIEW_EVERY);
    const nUnderWay = this.#nOverlapping + (this.#request ? 1 : 0);
    const hasRoom = nUnderWay <= Math.min(Math.floor(network / pause), MAX_OVERLAPPING);
    const isDue = this.#isPreviewNew && performance.now() >= this.#previewedAt + pause;
    if (!this.#preview || !hasRoom || !isDue || this.#unconfirmed.length) return;
    this.#isPreviewNew = false;
    this.#nOverlapping++;
    const request = this.#requestFor({ event: this.#preview, live: true }, packet);
    const answer = await this.#answerQuickly(request);
    this.#nOverlapping--;
    if (answer) this.#accept(answer, request.id);
    else this.#ask();
  }

  /**
   * The layers on screen are named, so that those which stay do not travel again.
   * @param {Request} request
   * @returns {Promise<Packet | null>} Null if the route is closed.
   */
  async #answerQuickly(request) {
    const known = byName(this.viewer.canvasPlots.flatMap(({ plot }) => plot.layers));
    const start = performance.now();
    const bytes = await this.host.postQuickly?.({ ...request, known: Object.keys(known) });
    const milliseconds = performance.now() - start;
    const packet = /** @type {Packet | null} */ (bytes ? await unpack(bytes, known).catch(() => null) : null);
    if (!packet) return null;
    // A busy moment must not pass for a slow network, so the estimate rises slowly and falls at once.
    const network = Math.min(milliseconds - packet.milliseconds, this.#delay.network + PREVIEW_EVERY);
    this.#delay = { python: packet.milliseconds, network };
    return packet;
  }

  /** @param {Request} request */
  #postToHost(request) {
    this.#sentAt = performance.now();
    this.host.post(request);
  }

  /** @param {Request} request */
  async #post(request) {
    this.#request = request;
    this.#askedAt = performance.now();
    if (!this.host.postQuickly || (request.event && !request.live)) return this.#postToHost(request);
    this.#sentAt = Infinity;
    const packet = await this.#answerQuickly(request);
    if (packet) this.#accept(packet, request.id);
    else if (this.#request === request && this.viewer.root.isConnected) this.#postToHost(request);
  }

  /** @param {Uint8Array} bytes A packet that came through the host. They are taken in their order. */
  receive(bytes) {
    this.#arrivals = this.#arrivals
      .then(() => unpack(bytes))
      .then((packet) => this.#accept(/** @type {Packet} */ (packet), packet.lastEvent))
      .catch(reportError);
  }

  /**
   * Gestures made while the server was away are sent again to the session that follows.
   * @param {Packet} packet
   */
  #joinSession({ token }) {
    const isRebuilt = leftOver?.token !== token && leftOver?.path === location.pathname;
    this.#queue = leftOver && isRebuilt ? leftOver.gestures : this.#unconfirmed;
    this.#request = null;
    leftOver = null;
  }

  /** Once Python has caught up with the hand, its word counts again. */
  #letGo() {
    const { viewer } = this;
    if (!this.#isHandOnMap) {
      if (viewer.shared.zoom || viewer.shared.carried) viewer.redraw();
      viewer.shared.zoom = null;
      viewer.shared.carried = null;
      this.keyboard.cursor = null;
    }
    if (!viewer.slider.isSliding) viewer.slider.isHeld = false;
    if (!this.#isHandOnMap && !viewer.slider.isSliding) viewer.shared.steadier.hold(false);
  }

  /**
   * @param {Packet} packet
   * @param {string} answered The id of the request that it answers.
   */
  #accept(packet, answered) {
    const { viewer, toolbar } = this;
    const before = this.packet;
    const wasAhead = answered === this.#request?.id && Boolean(this.#request.want ?? this.#request.polls);
    if (answered === this.#request?.id) this.#request = null;
    if (packet.token !== before?.token) this.#joinSession(packet);
    else if (packet.serial < before.serial) return this.#ask(); // Overtaken on the other route.
    this.packet = packet;
    this.host.onPacket?.(packet);

    if (!this.#request?.event && !this.#queue.length) {
      this.#letGo();
      toolbar.tool = packet.tool;
    }
    if (packet.revision !== before?.revision) dispatchEvent(new CustomEvent("nnlab-revision", { detail: packet.revision }));
    if (packet.isBusy) this.#restUntil = performance.now() + 400 + 800 * Math.random() + packet.pause;
    else if (!wasAhead) this.#restUntil = 0;

    if (packet.isWorking) this.#pollLater(!before?.isWorking || packet.key !== before.key, packet.pause);
    if (packet.key !== before?.key) viewer.frames = {};
    else if (packet.value !== before.value) delete viewer.frames[-1];
    Object.assign(viewer.frames, packet.frames);
    viewer.slider.show(packet.slider, packet.stop, packet.value);
    if (packet.message) viewer.slider.restoreTyped();
    // A refusal stays up while frames ahead arrive.
    const keepsMessage = wasAhead && ![WORKING, NO_SERVER].includes(viewer.message);
    this.#say(packet.message || (keepsMessage ? viewer.message : ""));

    // In a drag, the next request leaves first, so that Python works on it while this picture is painted.
    if (this.#isHandOnMap || viewer.slider.isSliding) viewer.redraw();
    else this.#showNow(packet);
    this.#ask();
  }

  /**
   * @param {boolean} isNewWork
   * @param {number} pause
   */
  #pollLater(isNewWork, pause) {
    const now = performance.now();
    if (isNewWork) this.#workingSince = now;
    const isYoung = now < this.#workingSince + WAIT_FOR_NUMBERS;
    this.#nextPoll = now + (isYoung ? POLL_EVERY : TICK) / 2 + pause;
    if (isYoung) setTimeout(() => this.#ask(), POLL_EVERY);
  }

  /** @param {Packet} packet */
  #showNow(packet) {
    const { viewer, toolbar } = this;
    const isNew = viewer.picture !== viewer.nearestFrame();
    if (isNew) viewer.render();
    for (const [name, isEnabled] of Object.entries(packet.enabled)) toolbar.buttons[name].disabled = !isEnabled;
    for (const [tool, hint] of Object.entries(packet.toolHints)) toolbar.buttons[tool].title = hint;
    toolbar.refresh();
    viewer.body.tabIndex = viewer.picture?.tools ? 0 : -1;
    if (isNew) this.#fitWindow(packet);
  }
}

/**
 * A slider's other stops: its neighbours, and then ever finer ones over its whole length. So a drag finds a near
 * picture anywhere long before all have come.
 * @param {number} nStops
 * @param {number} present
 */
function inLoadingOrder(nStops, present) {
  const order = new Set([present + 1, present - 1, nStops - 1]);
  for (let stride = 32; stride >= 1; stride /= 2) {
    for (let stop = 0; stop < nStops; stop += stride) order.add(stop);
  }
  return [...order].filter((stop) => stop >= 0 && stop < nStops && stop !== present);
}

/**
 * @param {Viewport} one
 * @param {Viewport} other
 */
function isSame(one, other) {
  const essence = (/** @type {Viewport} */ own) => JSON.stringify([own.map_sizes, own.density, own.mode]);
  return essence(one) === essence(other);
}
