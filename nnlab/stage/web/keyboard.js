// The keys: arrows move the query, Enter uses the tool there, + and − zoom, Escape removes the query, Ctrl+Z undoes.

/** @import { CanvasPlot } from "../../render/web/canvas_plot.js" */
/** @import { Mapping } from "../../render/web/mapping.js" */
/** @import { Gesture, Point } from "../../render/web/types.js" */
/** @import { Viewer } from "../../render/web/viewer.js" */
/** @import { Send } from "./stage.js" */
/** @import { Toolbar } from "./toolbar.js" */
/** @import { Zoom } from "./zoom.js" */

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": 1 / 1.5, "=": 1 / 1.5, "-": 1.5 };
const STEP = 6;
const LONG_STEP = 24;
const REACH = 16;
const STAR_SIZE = 12; // The arrows keep the whole star in view.
// A closed menu keeps the focus after a choice, but nobody is typing in it.
const TEXT_FIELDS = "textarea, input:not([type=range], [type=radio], [type=checkbox], [type=file], [aria-expanded=false])";

export class Keyboard {
  /** @type {Point | null} Where the arrows have taken the query, until Python has drawn it there. */
  cursor = null;
  hasWholePage = true; // Otherwise Undo is the stage's only while the focus is in it.

  /**
   * @param {Viewer} viewer
   * @param {Toolbar} toolbar
   * @param {Zoom} zoom
   * @param {Send} send
   * @param {AbortSignal} signal Ends the listening.
   */
  constructor(viewer, toolbar, zoom, send, signal) {
    this.viewer = viewer;
    this.toolbar = toolbar;
    this.zoom = zoom;
    this.send = send;
    viewer.body.addEventListener("keydown", (event) => this.#onPicture(event));
    document.addEventListener("keydown", (event) => this.#anywhere(event), { signal, capture: true });
  }

  /** @param {KeyboardEvent} event */
  #anywhere(event) {
    if (!this.hasWholePage && !event.composedPath().includes(this.viewer.root)) return;
    const key = event.key?.toLowerCase();
    const isTyping = event.target instanceof Element && event.target.matches(TEXT_FIELDS);
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || isTyping || !this.toolbar.edits) return;
    event.preventDefault();
    this.send({ type: key === "y" || event.shiftKey ? "redo" : "undo" });
  }

  /** @param {KeyboardEvent} event */
  #onPicture(event) {
    if (event.target !== this.viewer.body) return; // A term in it may have the focus.
    const map = this.viewer.maps.at(0);
    const mapping = map?.mapping;
    if (!map || !mapping || !this.viewer.picture?.tools || event.ctrlKey || event.metaKey || event.altKey) return;
    const point = this.cursor ?? queryPoint(map, mapping);

    if (event.key in ARROWS) {
      const [right, down] = ARROWS[event.key];
      const step = event.shiftKey ? LONG_STEP : STEP;
      this.cursor = mapping.clamp([point[0] + step * right, point[1] + step * down], STAR_SIZE);
      const [x, y] = mapping.place(this.cursor);
      this.send({ type: "query", x, y });
    } else if (event.key === "Enter" && this.toolbar.edits) {
      this.send(this.#useTool(map, mapping, point));
    } else if (event.key in ZOOMS) {
      this.zoom.by(ZOOMS[event.key]);
    } else if (event.key === "Escape") {
      this.send({ type: "clear" });
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  /**
   * @param {CanvasPlot} map
   * @param {Mapping} mapping
   * @param {Point} point
   * @returns {Gesture}
   */
  #useTool(map, mapping, point) {
    const { tool, label } = this.toolbar;
    if (tool === "add" || tool === "brush") return { type: "add", places: [mapping.place(point)], label };
    const row = map.markersAt(point, REACH, (layer) => layer.rows).at(0)?.row;
    if (row === undefined) return { type: "nothing" };
    if (tool === "query") return { type: "pick", row };
    return { type: tool === "erase" ? "delete" : "relabel", rows: [row], label };
  }
}

/**
 * Where the query is, or else the map's centre.
 * @param {CanvasPlot} map
 * @param {Mapping} mapping
 * @returns {Point}
 */
function queryPoint({ plot }, mapping) {
  for (const layer of plot.layers) {
    if (layer.kind === "Markers" && layer.role === "query") return [mapping.x(layer.xy[0]), mapping.y(layer.xy[1])];
  }
  return mapping.centre;
}
