// One plot that stands still. Python has made its Plotly figure; this only shows it.

/** @import { Plot } from "./types.js" */
import { element } from "./dom.js";
import { FONT } from "./theme.js";

const SCRIPT = "plotly.min.js"; // The app serves the copy that Plotly's Python package ships.
const BUTTON_HEIGHT = 28;
const SOLID_ASPECT = 1.25;
const CONFIG = { displaylogo: false, showSendToCloud: false, showTips: false };
const FLAT_BUTTONS = [["zoom2d", "pan2d", "resetScale2d"]];
const SOLID_BUTTONS = [["resetCameraLastSave3d"]];

/** @type {Promise<any> | undefined} */
let library;

/** Several megabytes, so it is fetched only for a page that draws with it. */
function loadPlotly() {
  if ("Plotly" in window) return window.Plotly; // An exported page has it inside.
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
    /** @type {any} */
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
    const { xaxis, yaxis, zaxis } = layout.scene ?? layout;
    for (const own of [layout, xaxis.title, yaxis.title, zaxis?.title]) Object.assign(own?.font ?? {}, font);
    if (layout.scene) {
      // Plotly fits three dimensions to the height alone, so in a narrow place they must be seen from further away.
      const { eye } = layout.scene.camera;
      for (const axis in eye) eye[axis] *= Math.max((SOLID_ASPECT * height) / width, 1);
    }
    /** @type {Record<string, unknown>} */
    const config = { ...CONFIG, modeBarButtons: layout.scene ? SOLID_BUTTONS : FLAT_BUTTONS };
    if (matchMedia("(pointer: coarse)").matches && !layout.scene) {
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
