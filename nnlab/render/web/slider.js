// The slider under a picture: a real range input, a box to type in, and a button that plays.

/** @import { SliderSpec } from "./types.js" */
import { element, Memo } from "./dom.js";

const SWEEP_MILLISECONDS = 3400;
const LONGEST_STEP = 450;
/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

export class Slider {
  #built = new Memo();
  /** @type {number | null} */
  #player = null;
  /** @type {number | null} The value that the picture has. */
  #value = null;
  /** @type {SliderSpec | null} */
  spec = null;
  stop = 0; // −1 for a typed value that is none of the stops.
  isSliding = false;
  isHeld = false; // The hand's value counts, until Python has confirmed it.

  // Its owner sets these. An offline page has all its frames, and needs only the first.
  onSlide = () => {};
  /** @type {(stop: number) => boolean} */
  hasFrame = () => true;
  /** @type {(value: number, wasPlaying: boolean) => void} */
  onRelease = () => {};
  /** @type {(message: string) => void} */
  onRefuse = () => {};
  /** @type {(value: number) => void} */
  onType = (value) => this.slideTo(this.stopNear(value));

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.element = element("div", parent, "nn-slider");
    this.playButton = element("button", this.element, "nn-play", { "aria-label": "Play", title: "Play" });
    this.symbol = element("span", this.element, "nn-symbol", { "aria-hidden": "true" });
    this.range = element("input", this.element, "", { type: "range" });
    this.typed = element("input", this.element, "", { type: "number", "aria-label": "Type a value" });

    this.range.addEventListener("input", () => {
      this.#pause();
      const along = this.range.valueAsNumber;
      this.slideTo(this.stopNear(this.spec?.is_log ? 10 ** along : along));
    });
    this.range.addEventListener("keydown", (event) => this.#stepAmongUnevenStops(event));
    // A drag that ends where it began fires no "change".
    for (const kind of ["change", "pointerup"]) {
      this.range.addEventListener(kind, () => this.isSliding && !this.#player && this.#release(false));
    }
    this.typed.addEventListener("change", () => this.#takeTyped());
    this.playButton.addEventListener("click", () => (this.#player ? this.stopPlaying() : this.#play()));
  }

  get stops() {
    return this.spec?.stops ?? [];
  }

  /** @param {number} value */
  stopNear(value) {
    const gaps = this.stops.map((stop) => Math.abs(this.#along(stop) - this.#along(value)));
    return gaps.indexOf(Math.min(...gaps));
  }

  /**
   * A value's place on the range input.
   * @param {number} value
   */
  #along(value) {
    return this.spec?.is_log ? Math.log10(value) : value;
  }

  /** @param {number | null} value */
  #showValue(value) {
    const isNew = value !== this.#value;
    this.#value = value;
    this.range.value = `${this.#along(value ?? 1)}`;
    this.range.ariaValueText = this.#nameOfValue || `${value}`;
    if (isNew || document.activeElement !== this.typed) this.restoreTyped();
  }

  /** Empty for a value that is just a number. */
  get #nameOfValue() {
    return this.#value === this.stops.at(-1) ? (this.spec?.last_name ?? "") : "";
  }

  /** Takes back whatever was typed and not accepted. */
  restoreTyped() {
    this.typed.placeholder = this.#nameOfValue; // The box itself takes only numbers.
    this.typed.value = this.#nameOfValue ? "" : `${this.#value ?? ""}`;
  }

  #takeTyped() {
    const { typed } = this;
    if (typed.value && typed.checkValidity()) return this.onType(typed.valueAsNumber);
    const kind = typed.step === "any" ? "a number" : "a whole number";
    this.onRefuse(`${this.spec?.name} must be ${kind} from ${typed.min} to ${typed.max}.`);
    this.restoreTyped();
  }

  /**
   * @param {SliderSpec | null} spec
   * @param {number} stop
   * @param {number | null} value
   */
  show(spec, stop, value) {
    this.spec = spec;
    if (this.#built.isNew(spec)) this.#build(spec);
    if (this.isHeld) return;
    this.stop = stop;
    this.#showValue(value);
  }

  /** @param {SliderSpec | null} spec */
  #build(spec) {
    this.#pause();
    this.isHeld = false;
    this.isSliding = false;
    this.element.style.visibility = spec ? "" : "hidden";
    if (!spec) return;
    const { stops, name, most } = spec;
    const gaps = new Set(stops.slice(1).map((stop, before) => (stop - stops[before]).toFixed(6)));
    const step = gaps.size === 1 && !spec.is_log ? Number([...gaps][0]) : "any";
    Object.assign(this.range, { min: this.#along(stops[0]), max: this.#along(stops[stops.length - 1]), step, ariaLabel: name });
    Object.assign(this.typed, { min: stops[0], max: most, step: stops.every(Number.isInteger) ? 1 : "any" });
    this.symbol.textContent = name;
  }

  /**
   * There the browser's own small step would snap back to where it was.
   * @param {KeyboardEvent} event
   */
  #stepAmongUnevenStops(event) {
    if (this.range.step !== "any" || !(event.key in ARROWS)) return;
    event.preventDefault();
    const value = this.#value ?? 0;
    const next = ARROWS[event.key] > 0 ? this.stops.findIndex((stop) => stop > value) : this.stops.findLastIndex((stop) => stop < value);
    if (next < 0) return;
    this.#pause();
    this.slideTo(next);
    this.#release(false);
  }

  /** @param {number} stop */
  slideTo(stop) {
    this.stop = stop;
    this.isHeld = true;
    this.isSliding = true;
    this.#showValue(this.stops[stop]);
    this.onSlide();
  }

  /** @param {boolean} wasPlaying */
  #release(wasPlaying) {
    this.isSliding = false;
    this.onRelease(this.stops[this.stop], wasPlaying);
  }

  /** Back and forth. It waits for a frame that has not come yet. */
  #play() {
    const count = this.stops.length;
    let direction = 1;
    this.playButton.ariaLabel = "Pause";
    this.slideTo(Math.max(this.stop, 0));
    this.#player = setInterval(() => {
      if (!(this.stop + direction in this.stops)) direction = -direction;
      if (count > 1 && this.hasFrame(this.stop)) this.slideTo(this.stop + direction);
    }, Math.min(SWEEP_MILLISECONDS / count, LONGEST_STEP));
  }

  #pause() {
    clearInterval(this.#player ?? undefined);
    this.#player = null;
    this.playButton.ariaLabel = "Play";
  }

  stopPlaying() {
    if (!this.#player) return;
    this.#pause();
    this.#release(true);
  }
}
