// A table of numbers or of small pictures.

/** @import { Cell, Image, Table } from "./types.js" */
import { element, Memo } from "./dom.js";
import { cssColor, sampleOf } from "./words.js";

/**
 * Black on nothing. The style sheet turns it white in the dark theme.
 * @param {Image} image
 */
function canvasOf(image) {
  const [height, width] = image.shape;
  const canvas = element("canvas", null, "", { width: `${width}`, height: `${height}` });
  const pixels = new ImageData(width, height);
  image.forEach((ink, at) => (pixels.data[4 * at + 3] = ink));
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return canvas;
}

/**
 * @param {HTMLElement} row
 * @param {Cell} cell
 * @param {boolean} isTile
 */
function addCell(row, { text, mark, color, tint, image, tip }, isTile) {
  const cell = element("td", row, "", { title: tip });
  const square = element("div", cell, "nn-cell");
  square.style.background = `color-mix(in srgb, ${cssColor(color)} ${100 * tint}%, transparent)`;
  if (image) square.append(canvasOf(image));
  else if (mark !== null) square.append(sampleOf("class", mark));
  if (isTile) element("div", cell, "nn-under", { text });
  else square.append(text);
}

export class TableContent {
  #content = new Memo();

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.element = element("table", parent, "nn-table");
  }

  /** @param {Table} table */
  show({ rows, has_tiles: hasTiles, zoom }) {
    if (!this.#content.isNew(rows)) return;
    this.element.classList.toggle("nn-tiles", hasTiles);
    this.element.style.setProperty("--nn-cells", `${zoom * rows[0].length}`);
    this.element.replaceChildren();
    for (const cells of rows) {
      const row = element("tr", this.element);
      for (const cell of cells) addCell(row, cell, hasTiles);
    }
  }
}
