// A picture with no server. It holds a frame for each stop of its slider, at each place where a tap can put the ★.

/** @import { Mode, Point, SliderSpec } from "./types.js" */
import { element } from "./dom.js";
import { distance } from "./mapping.js";
import { fromBase64, unpack } from "./packet.js";
import { Viewer } from "./viewer.js";

const BOTTOM_MARGIN = 16;
const TALLEST = 0.62; // Of its width. In a tall frame, it would otherwise be mostly empty.

export class OfflinePicture {
  /** @type {Awaited<ReturnType<typeof unpack>> | undefined} */
  #packet;
  #hasMoved = false;

  /**
   * @param {HTMLElement} parent
   * @param {Mode} mode
   */
  constructor(parent, mode) {
    this.viewer = new Viewer(parent);
    this.viewer.root.classList.add("nn-fills");
    this.viewer.shared.mode = mode;
    this.footer = element("p", parent, "nn-footer");
    this.aboutTaps = element("span", this.footer);
    this.caption = element("span", this.footer, "", { id: "caption" });
    this.footer.append(" Made with Nearest Neighbor Lab.");
    this.viewer.onShow = (picture) => (this.caption.textContent = picture.caption);
    this.viewer.body.addEventListener("click", (event) => this.#tap(event));
    this.viewer.body.addEventListener("pointermove", (event) => event.pointerType === "mouse" && event.buttons && this.#tap(event));
    this.viewer.onResize = () => setTimeout(() => this.fit());
    addEventListener("resize", () => this.fit());
  }

  /** @param {Awaited<ReturnType<typeof unpack>>} packet */
  show(packet) {
    this.#packet = packet;
    this.#hasMoved = false;
    this.viewer.frames = packet.frames;
    this.viewer.root.classList.toggle("nn-takes-taps", packet.places.length > 0);
    this.aboutTaps.textContent = packet.places.length ? `Tap the map: the ★ goes to the nearest of ${packet.places.length} places. ` : "";
    this.#showSlider(packet.slider, packet.value);
    this.viewer.render();
    this.fit();
  }

  /** The picture takes what the window has left. */
  fit() {
    const { root, body, slider } = this.viewer;
    const top = body.getBoundingClientRect().top + scrollY;
    const height = innerHeight - top - slider.element.offsetHeight - this.footer.offsetHeight - BOTTOM_MARGIN;
    root.style.setProperty("--nn-height", `${Math.floor(Math.min(height, TALLEST * root.clientWidth))}px`);
  }

  /**
   * @param {SliderSpec | null} spec
   * @param {number} value
   */
  #showSlider(spec, value) {
    const { slider } = this.viewer;
    slider.stopPlaying();
    slider.show(spec, 0, value);
    if (spec) slider.slideTo(slider.stopNear(value));
  }

  /** @param {MouseEvent} event */
  #tap(event) {
    const { viewer } = this;
    const packet = this.#packet;
    const tap = viewer.placeUnder(event);
    if (!tap || !packet?.places.length) return;
    const { mapping } = tap;
    const pixelOf = (/** @type {Point} */ [x, y]) => /** @type {Point} */ ([mapping.x(x), mapping.y(y)]);
    const gaps = packet.places.map((/** @type {Point} */ place) => distance(pixelOf(place), pixelOf(tap.place)));
    const frames = packet.framesAt(gaps.indexOf(Math.min(...gaps)));
    if (!Object.keys(frames).length) return;
    viewer.frames = frames;
    if (!this.#hasMoved) this.#showSlider(packet.tappedSlider, viewer.slider.stops[viewer.slider.stop] ?? packet.value);
    this.#hasMoved = true;
    viewer.redraw();
  }
}

/**
 * @param {HTMLElement} parent
 * @param {string} packed A packet in base64.
 * @param {Mode} mode
 */
export async function show(parent, packed, mode) {
  new OfflinePicture(parent, mode).show(await unpack(fromBase64(packed)));
}
