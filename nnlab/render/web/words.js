// Paragraphs and legends, as HTML. Their colours are CSS variables, so they follow the theme by themselves.

/** @import { Color, Key, Text } from "./types.js" */
import { element, Memo } from "./dom.js";
import { TextWithTerms } from "./terms.js";
import { classShape, THEME } from "./theme.js";

/** @param {Color} color */
export function cssColor(color) {
  return `var(--nn-${color})`;
}

/**
 * @param {string} shape
 * @param {number} size
 * @param {boolean} isHollow
 */
function marker(shape, size, isHollow) {
  const corners = THEME.shapes[shape].map(([x, y]) => `${x * size},${-y * size}`).join(" ");
  const paint = isHollow ? 'fill="none" stroke="currentColor" stroke-width="1.5"' : 'fill="currentColor"';
  return `<polygon points="${corners}" ${paint}/>`;
}

/**
 * @param {string} path
 * @param {number} width
 * @param {number[]} dashes
 */
function strokes(path, width, dashes = []) {
  return `<path d="${path}" stroke="currentColor" stroke-width="${width}" stroke-dasharray="${dashes}"/>`;
}

/**
 * @param {number} opacity
 * @param {number} place
 */
function shadeBox(opacity, place) {
  const width = 28 / THEME.shadeSteps.length;
  return `<rect x="${place * width - 14}" y="-6" width="${width}" height="12" fill="currentColor" opacity="${opacity}"/>`;
}

/**
 * @param {string} sample
 * @param {Color} color
 */
function drawingOf(sample, color) {
  if (sample in THEME.dashes) return strokes("M-14 0H14", 2, THEME.dashes[sample].map((length) => 2 * length));
  if (sample === "class") return marker(classShape(Number(color)), 5, false);
  if (sample === "dots") return strokes("M-6 -5H7M-6 0H7M-6 5H7", 2, [2, 3]);
  if (sample === "hatch") return strokes("M-7 2L2 -7M-6 6L6 -6M-2 7L7 -2", 1.2);
  if (sample === "shades") return THEME.shadeSteps.map(shadeBox).join("");
  return (THEME.samples[sample] ?? []).map((own) => marker(...own)).join("");
}

/**
 * A class's marker, a piece of line, or another sample for a legend.
 * @param {string} sample
 * @param {Color} color
 */
export function sampleOf(sample, color) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const isLine = sample in THEME.dashes || sample === "shades";
  svg.setAttribute("viewBox", isLine ? "-14 -8 28 16" : "-8 -8 16 16");
  svg.setAttribute("class", `nn-sample nn-sample-${isLine ? "line" : sample}`);
  svg.ariaHidden = "true";
  svg.style.color = cssColor(color);
  svg.innerHTML = drawingOf(sample, color);
  return svg;
}

/** The colours of the swept band, between a 0 and a 1. */
function rampSample() {
  const ramp = element("span", null, "nn-ramp-sample");
  ramp.append("0");
  element("span", ramp).style.background = `linear-gradient(to right, ${THEME.ramp.map(cssColor)})`;
  ramp.append("1");
  return ramp;
}

export class Paragraphs {
  #structure = new Memo();
  /** @type {TextWithTerms[]} */
  #texts = [];

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.element = element("div", parent, "nn-words");
  }

  /** @param {Text[]} texts */
  show(texts) {
    if (this.#structure.isNew(texts.map(({ style, mark }) => [style, mark]))) {
      this.element.replaceChildren();
      this.#texts = texts.map(({ style, mark }) => {
        const paragraph = element("div", this.element, `nn-${style}`);
        if (mark !== null) paragraph.append(sampleOf("class", mark));
        return new TextWithTerms(paragraph);
      });
    }
    texts.forEach(({ text }, number) => this.#texts[number].show(text));
  }
}

export class Legend {
  #content = new Memo();

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.element = element("div", parent, "nn-keys");
  }

  /**
   * @param {Key[]} keys
   * @param {boolean} hasButtons Whether a class can be chosen by its key.
   * @returns {boolean} Whether it has changed.
   */
  show(keys, hasButtons = false) {
    if (!this.#content.isNew([keys, hasButtons])) return false;
    this.element.replaceChildren();
    for (const { text, color, sample } of keys) {
      const tag = hasButtons && sample === "class" ? "button" : "span";
      const key = element(tag, this.element, `nn-key nn-${sample}`);
      key.append(sample === "ramp" ? rampSample() : sampleOf(sample, color));
      if (sample === "class") key.append(text);
      else new TextWithTerms(key).show(text);
    }
    return true;
  }
}
