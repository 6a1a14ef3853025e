// A table of numbers or of small pictures. Its elements stay while a slider moves, and only their content changes.

/** @import { Cell, Image, Table } from "./types.js" */
import { element, Memo } from "./dom.js";
import { cssColor, sampleOf } from "./words.js";

class CellElement {
  #look = new Memo();
  #pixels = new Memo();

  /**
   * @param {HTMLElement} row
   * @param {boolean} isTile
   */
  constructor(row, isTile) {
    this.element = element("td", row);
    this.square = element("div", this.element, "nn-cell");
    this.under = isTile ? element("div", this.element, "nn-under") : null;
    this.canvas = element("canvas", null);
  }

  /** @param {Cell} cell */
  show({ text, mark, color, tint, image, tip }) {
    const { square, under } = this;
    this.element.title = tip;
    if (image && this.#pixels.isNew(image.join())) this.#paint(image);
    if (!this.#look.isNew([text, mark, color, tint, Boolean(image)])) return;
    square.style.background = `color-mix(in srgb, ${cssColor(color)} ${100 * tint}%, transparent)`;
    square.replaceChildren();
    if (image) square.append(this.canvas);
    else if (mark !== null) square.append(sampleOf("class", mark));
    if (under) under.textContent = text;
    else square.append(text);
  }

  /**
   * Black on nothing. The style sheet turns it white in the dark theme.
   * @param {Image} image
   */
  #paint(image) {
    const { canvas } = this;
    const [height, width] = image.shape;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const pixels = new ImageData(width, height);
    image.forEach((ink, at) => (pixels.data[4 * at + 3] = ink));
    canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  }
}

export class TableContent {
  #shape = new Memo();
  /** @type {CellElement[]} Row by row. */
  #cells = [];

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.element = element("table", parent, "nn-table");
  }

  /** @param {Table} table */
  show({ rows, has_tiles: hasTiles, zoom }) {
    if (this.#shape.isNew([rows.map((cells) => cells.length), hasTiles, zoom])) {
      this.element.classList.toggle("nn-tiles", hasTiles);
      this.element.style.setProperty("--nn-cells", `${zoom * rows[0].length}`);
      this.element.replaceChildren();
      this.#cells = rows.flatMap((cells) => {
        const row = element("tr", this.element);
        return cells.map(() => new CellElement(row, hasTiles));
      });
    }
    rows.flat().forEach((cell, number) => this.#cells[number].show(cell));
  }
}
