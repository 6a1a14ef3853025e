// Shows one of the frames that Python has drawn, with its legend, tips and slider. It computes no rule.

/** @import { Shared } from "./parts.js" */
/** @import { Frames, Picture } from "./types.js" */
import { element, Memo, Steadier } from "./dom.js";
import { PartList } from "./parts.js";
import { Slider } from "./slider.js";
import { termOf } from "./terms.js";
import { applyPalette } from "./theme.js";
import { tipAt } from "./tips.js";
import { Legend } from "./words.js";

const USUAL_TYPE_SIZE = 14;
const TIP_GAP = 14;

export class Viewer {
  #palette = new Memo();
  #outline = new Memo();
  #isRedrawDue = false;
  /** @type {Frames} */
  frames = {};
  /** @type {Picture | undefined} The one on screen. */
  picture;
  message = "";

  // Its owner may set these.
  onLegend = () => {};
  onResize = () => {};
  /** @type {(picture: Picture) => void} */
  onShow = () => {};

  /** @param {HTMLElement} parent */
  constructor(parent) {
    /** @type {Shared} */
    this.shared = { mode: "light", unit: 1, zoom: null, carried: null, highlight: null, tapped: null, steadier: new Steadier(), onResize: () => this.onResize() };
    this.root = element("div", parent, "nn-stage");
    this.bar = element("div", this.root, "nn-bar");
    this.legend = new Legend(element("div", this.bar, "nn-legend"));
    this.body = element("div", this.root, "nn-picture", { role: "figure" });
    this.main = new PartList(element("div", this.body, "nn-main"), this.shared);
    this.aside = new PartList(element("div", this.body, "nn-aside"), this.shared);
    this.status = element("div", this.body, "nn-status", { role: "status" });
    this.tip = element("div", this.root, "nn-tip");
    this.slider = new Slider(this.root);
    this.slider.onSlide = () => this.redraw();
    this.slider.hasFrame = (stop) => stop in this.frames;

    this.shared.steadier.watch(this.legend.element);
    this.root.addEventListener("pointermove", (event) => this.#define(event) || this.#hover(event.buttons ? null : event));
    for (const kind of ["pointerleave", "pointerdown", "focusout"]) this.root.addEventListener(kind, () => this.#hover(null));
    for (const kind of ["click", "focusin"]) this.root.addEventListener(kind, (event) => this.#define(event));
    // The type grows with the window and in a presentation, and the play button with it.
    new ResizeObserver(() => this.measureType()).observe(this.slider.playButton);
  }

  get canvasPlots() {
    return [...this.main.canvasPlots, ...this.aside.canvasPlots];
  }

  get maps() {
    return this.canvasPlots.filter(({ plot }) => plot.kind === "Map");
  }

  measureType() {
    const unit = parseFloat(getComputedStyle(this.root).fontSize) / USUAL_TYPE_SIZE;
    if (!unit || unit === this.shared.unit) return;
    this.shared.unit = unit;
    this.redraw();
  }

  /** The frame at the slider or, until that arrives, the nearest one. Its heading always says what it shows. */
  nearestFrame() {
    const { stop } = this.slider;
    if (stop in this.frames) return this.frames[stop];
    const stops = Object.keys(this.frames).map(Number);
    stops.sort((one, other) => Math.abs(one - stop) - Math.abs(other - stop));
    return stops.length ? this.frames[stops[0]] : this.picture;
  }

  /** At the display's next frame. */
  redraw() {
    if (this.#isRedrawDue) return;
    this.#isRedrawDue = true;
    requestAnimationFrame(() => {
      this.#isRedrawDue = false;
      this.render();
    });
  }

  render() {
    const picture = this.nearestFrame();
    this.picture = picture;
    if (!picture) return;
    if (this.#palette.isNew(this.shared.mode)) applyPalette(this.root, this.shared.mode);
    if (this.legend.show(picture.legend, picture.tools === "edit")) this.onLegend();
    this.main.show(picture.main);
    this.aside.show(picture.aside);

    const refining = picture.progress < 1 ? `Coarse picture; refining ${Math.floor(100 * picture.progress)}%` : "";
    const status = this.message || refining;
    // A picture that takes points keeps the aside's room while it is empty, so that painting does not move the map.
    const isSplit = picture.aside.length > 0 || picture.tools === "edit";
    if (this.#outline.isNew([status, picture.caption, picture.main_share, isSplit])) {
      this.status.textContent = status;
      this.body.ariaLabel = picture.caption;
      this.body.style.setProperty("--nn-share", `${isSplit ? picture.main_share : 1}`);
      this.body.classList.toggle("nn-whole", !isSplit);
    }
    this.onShow(picture);
  }

  /**
   * The map that a click or a tap fell on, and the place on its axes.
   * @param {MouseEvent} event
   */
  placeUnder(event) {
    const map = this.maps.find((own) => own.mapping?.contains(own.pointOf(event)));
    return map?.mapping ? { mapping: map.mapping, place: map.mapping.place(map.pointOf(event)) } : null;
  }

  /** @param {Event} event */
  plotUnder(event) {
    return this.canvasPlots.find(({ canvas }) => canvas === event.target);
  }

  /**
   * Shows the meaning of the term that was pointed at, tapped or reached by the keyboard.
   * @param {Event} event
   * @returns {boolean} Whether there is one.
   */
  #define(event) {
    const term = termOf(event);
    if (!term) return false;
    const { left, bottom } = term.getBoundingClientRect();
    this.tip.textContent = term.getAttribute("aria-description");
    this.#placeTip({ clientX: left - TIP_GAP, clientY: bottom - TIP_GAP / 2 });
    return true;
  }

  /** @param {PointerEvent | null} event */
  #hover(event) {
    const shown = event && this.plotUnder(event);
    const tip = shown && tipAt(shown, shown.pointOf(event), this.picture?.legend ?? []);
    this.tip.textContent = tip?.text ?? "";
    if (event && tip?.text) this.#placeTip(event);
    const highlight = tip?.highlight ?? null;
    if (highlight || this.shared.highlight) this.redraw();
    this.shared.highlight = highlight;
  }

  /**
   * Beside the pointer, on the side that has room.
   * @param {{ clientX: number, clientY: number }} pointer
   */
  #placeTip({ clientX, clientY }) {
    const stage = this.root.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = this.tip;
    const x = clientX + TIP_GAP + width > stage.right ? clientX - TIP_GAP - width : clientX + TIP_GAP;
    const y = clientY + TIP_GAP + height > stage.bottom ? clientY - TIP_GAP - height : clientY + TIP_GAP;
    this.tip.style.translate = `${Math.max(x - stage.left, 0)}px ${y - stage.top}px`;
  }
}
