// One plot that stands still. Python has made its Plotly figure; this only shows it.

/** @import { Plot } from "./types.js" */
import { element } from "./dom.js";
import { FONT } from "./theme.js";

const SCRIPT = "plotly.min.js"; // The app serves the copy that Plotly's Python package ships.
const BUTTON_HEIGHT = 28;
const CONFIG = {
  displaylogo: false,
  showSendToCloud: false,
  showTips: false,
  modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
};

/** @type {Promise<any> | undefined} */
let library;

/** Several megabytes, so it is fetched only for a page that draws with it. */
function loadPlotly() {
  library ??= new Promise((resolve, reject) => {
    const script = element("script", document.head, "", { src: SCRIPT });
    script.onload = () => resolve(Reflect.get(window, "Plotly"));
    script.onerror = () => {
      library = undefined;
      reject(new Error("Plotly could not be loaded."));
    };
  });
  return library;
}

export class PlotlyPlot {
  #figure = "";
  #isList = false;
  #drawn = "";
  #size = { width: 0, height: 0 };

  /**
   * @param {HTMLElement} parent
   * @param {{ unit: number }} surroundings
   */
  constructor(parent, surroundings) {
    this.surroundings = surroundings;
    this.element = element("div", parent, "nn-plot nn-still", { "aria-busy": "true" });
    this.graph = element("div", this.element);
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = { width: contentRect.width, height: contentRect.height };
      this.#draw();
    }).observe(this.element);
  }

  /** @param {Plot} plot */
  show(plot) {
    this.#figure = plot.plotly ?? "";
    this.#isList = Boolean(plot.n_rows);
    this.#draw();
  }

  async #draw() {
    const Plotly = await loadPlotly();
    if (!this.element.isConnected) return Plotly.purge(this.graph);
    const { width, height } = this.#size;
    const { unit } = this.surroundings;
    const wanted = `${width} ${height} ${unit} ${this.#figure}`;
    if (!width || !height || wanted === this.#drawn) return;
    this.#drawn = wanted;

    const { data, layout } = JSON.parse(this.#figure);
    Object.assign(layout, { width, height });
    const font = { family: FONT, size: layout.font.size * unit };
    for (const own of [layout.font, layout.xaxis.title.font, layout.yaxis.title.font]) Object.assign(own, font);
    /** @type {Record<string, unknown>} */
    const config = { ...CONFIG };
    if (matchMedia("(pointer: coarse)").matches) {
      // A finger scrolls the page, until its owner picks zooming from the chart's buttons. Those cannot wait for
      // a hover, so they get room above the chart. A list of bars does without them.
      layout.dragmode = false;
      if (this.#isList) config.displayModeBar = false;
      else layout.margin.t = BUTTON_HEIGHT;
    }
    await Plotly.react(this.graph, data, layout, config);
    this.element.ariaBusy = "false";
  }
}
