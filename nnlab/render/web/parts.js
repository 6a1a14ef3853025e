// Keeps an element for each part of a picture, by the part's name. `viewer.css` lays them out.

/** @import { Surroundings } from "./canvas_plot.js" */
/** @import { Steadier } from "./dom.js" */
/** @import { Grid, Part, Photo, Plot } from "./types.js" */
import { CanvasPlot } from "./canvas_plot.js";
import { element } from "./dom.js";
import { PlotlyPlot } from "./plotly_plot.js";
import { TableContent } from "./table.js";
import { Legend, Paragraphs } from "./words.js";

/** @typedef {Surroundings & { steadier: Steadier }} Shared */

const MAX_ROWS = 24; // A longer list of bars gets thinner bars.

/**
 * A part needs a new element when this changes.
 * @param {Part | null} part
 * @param {number} place
 */
function identityOf(part, place) {
  return part ? `${part.kind} ${"plotly" in part} ${part.name}` : `empty ${place}`;
}

/** A heading, and whatever the part has under it. */
class PartElement {
  /** @type {CanvasPlot | PlotlyPlot | undefined} */
  plot;
  /** @type {TableContent | undefined} */
  table;
  /** @type {PartList | undefined} */
  cells;
  /** @type {HTMLImageElement | undefined} */
  photo;

  /**
   * @param {Part | null} part
   * @param {Shared} shared
   */
  constructor(part, shared) {
    this.shared = shared;
    const kind = part?.kind.toLowerCase() ?? "empty";
    this.element = element("section", null, `nn-part nn-part-${kind}`, { "data-part": part?.name ?? "" });
    const head = element("div", this.element, "nn-head");
    this.heading = new Paragraphs(head);
    this.keys = new Legend(head);
    shared.steadier.watch(head);
  }

  /** @param {Part} part */
  show(part) {
    this.heading.show(part.heading);
    this.element.ariaBusy = `${Boolean(part.is_pending)}`;
    if (part.kind === "Grid") {
      this.#showGrid(part);
    } else if (part.kind === "Table") {
      this.table ??= new TableContent(this.element);
      this.table.show(part);
    } else if (part.kind === "Photo") {
      this.#showPhoto(part);
    } else if (part.kind !== "Words") {
      this.#showPlot(part, Boolean(part.is_pending));
    }
  }

  /** @param {Photo} photo */
  #showPhoto({ png, heading }) {
    this.photo ??= element("img", element("div", this.element, "nn-plot"));
    URL.revokeObjectURL(this.photo.src);
    this.photo.src = URL.createObjectURL(new Blob([png], { type: "image/png" }));
    this.photo.alt = heading[0]?.text ?? "";
  }

  /** @param {Grid} grid */
  #showGrid(grid) {
    this.cells ??= new PartList(element("div", this.element, "nn-grid"), this.shared);
    this.cells.element.style.setProperty("--nn-columns", `${grid.columns}`);
    this.cells.element.style.setProperty("--nn-narrow-columns", `${grid.narrow_columns}`);
    this.cells.show(grid.parts);
  }

  /**
   * A pending plot keeps its old picture, which the style sheet fades. That is calmer than a blank.
   * @param {Plot} plot
   * @param {boolean} isPending
   */
  #showPlot(plot, isPending) {
    const isNew = !this.plot;
    this.plot ??= plot.plotly ? new PlotlyPlot(this.element, this.shared) : new CanvasPlot(this.element, plot, this.shared);
    if (plot.kind === "Chart") this.keys.show(plot.keys);
    this.element.classList.toggle("nn-list", Boolean(plot.n_rows));
    if (plot.n_rows) {
      const nameRoom = plot.x.name ? 1 : 0;
      this.element.style.setProperty("--nn-rows", `${Math.min(plot.n_rows, MAX_ROWS) + nameRoom}`);
    }
    if (!isPending || isNew) this.plot.show(plot);
  }
}

export class PartList {
  /** @type {Map<string, PartElement>} */
  #shown = new Map();

  /**
   * @param {HTMLElement} container
   * @param {Shared} shared
   */
  constructor(container, shared) {
    this.element = container;
    this.shared = shared;
  }

  /** @param {(Part | null)[]} parts */
  show(parts) {
    const wanted = parts.map(identityOf);
    for (const [identity, old] of this.#shown) {
      if (!wanted.includes(identity)) old.element.remove();
    }
    const before = this.#shown;
    this.#shown = new Map();
    parts.forEach((part, place) => {
      const own = before.get(wanted[place]) ?? new PartElement(part, this.shared);
      this.#shown.set(wanted[place], own);
      const there = this.element.children[place] ?? null;
      if (there !== own.element) this.element.insertBefore(own.element, there);
      if (part) own.show(part);
    });
  }

  /** @returns {CanvasPlot[]} */
  get canvasPlots() {
    return [...this.#shown.values()].flatMap(({ plot, cells }) => (plot instanceof CanvasPlot ? [plot] : (cells?.canvasPlots ?? [])));
  }
}
