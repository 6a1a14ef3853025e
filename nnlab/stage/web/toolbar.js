// The tools above the picture, and the choice of a class in its legend.

/** @import { Gesture } from "../../render/web/types.js" */
/** @import { Viewer } from "../../render/web/viewer.js" */
import { element } from "../../render/web/dom.js";

const TOOLS = { query: "Query", add: "Add", brush: "Brush", relabel: "Relabel", erase: "Erase" };
const TOOLS_WITH_A_CLASS = ["add", "brush", "relabel"];
const ZOOM_STEP = 1.5;

/** @param {string} path */
function icon(path) {
  return `<svg viewBox="0 0 24 24" fill="none" stroke="currentColor" stroke-width="2.2" stroke-linecap="round"
    stroke-linejoin="round"><path d="${path}"/></svg>`;
}

export class Toolbar {
  tool = "query";
  label = 0; // The number of the class to paint.
  /** @type {Record<string, HTMLButtonElement>} */
  buttons = {};
  /** @type {HTMLButtonElement[]} */
  #classButtons = [];
  #newClass = element("button", null, "nn-key", { text: "+ class", "aria-label": "Add a class" });
  /** @type {(factor: number) => void} */
  onZoom = () => {};

  /**
   * @param {Viewer} viewer
   * @param {(gesture: Gesture) => void} send
   */
  constructor(viewer, send) {
    this.viewer = viewer;
    this.send = send;
    this.element = element("div", null, "nn-tools", { role: "toolbar", "aria-label": "Tools", hidden: "" });
    viewer.bar.prepend(this.element);
    viewer.onLegend = () => this.#takeClassButtons();

    const tools = element("div", this.element);
    for (const [tool, text] of Object.entries(TOOLS)) {
      this.buttons[tool] = element("button", tools, "", { text });
      this.buttons[tool].onclick = () => this.#choose(tool);
    }
    const history = element("div", this.element);
    this.buttons.reset = element("button", history, "", { text: "Reset", title: "Take back all changes made by hand" });
    this.buttons.reset.onclick = () => send({ type: "reset" });
    this.buttons.undo = iconButton(history, "Undo", "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3", () => send({ type: "undo" }));
    this.buttons.redo = iconButton(history, "Redo", "m15 14 5-5-5-5M20 9H10a6 6 0 0 0 0 12h3", () => send({ type: "redo" }));
    const looking = element("div", this.element);
    iconButton(looking, "Zoom out", "M5 12h14", () => this.onZoom(ZOOM_STEP));
    iconButton(looking, "Zoom in", "M5 12h14M12 5v14", () => this.onZoom(1 / ZOOM_STEP));
    iconButton(looking, "Fit the data", "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5", () => send({ type: "fit" }));
    iconButton(looking, "Remove the query", "M6 6l12 12M18 6 6 18", () => send({ type: "clear" }));

    this.#newClass.onclick = () => {
      this.label = this.#classButtons.length;
      send({ type: "class" });
    };
  }

  /** Whether the picture on screen takes changes to its points. */
  get edits() {
    return this.viewer.picture?.tools === "edit";
  }

  /**
   * Python is told too, so that its hints match.
   * @param {string} tool
   */
  #choose(tool) {
    if (tool !== this.tool) this.send({ type: "tool", tool });
    this.tool = tool;
    this.refresh();
  }

  #takeClassButtons() {
    this.#classButtons = [...this.viewer.legend.element.querySelectorAll("button")];
    this.#classButtons.forEach((button, number) => {
      button.onclick = () => {
        this.label = number;
        this.#choose(TOOLS_WITH_A_CLASS.includes(this.tool) ? this.tool : "add");
      };
    });
    this.#classButtons.at(-1)?.after(this.#newClass);
    this.label = Math.min(this.label, Math.max(this.#classButtons.length - 1, 0));
    this.refresh();
  }

  refresh() {
    const usesClass = TOOLS_WITH_A_CLASS.includes(this.tool);
    this.element.hidden = !this.edits;
    this.#newClass.hidden = !usesClass;
    for (const tool in TOOLS) this.buttons[tool].ariaPressed = `${tool === this.tool}`;
    this.#classButtons.forEach((button, number) => (button.ariaPressed = `${usesClass && number === this.label}`));
  }
}

/**
 * @param {HTMLElement} parent
 * @param {string} title
 * @param {string} path
 * @param {() => void} act
 */
function iconButton(parent, title, path, act) {
  const button = element("button", parent, "nn-icon", { title, "aria-label": title });
  button.innerHTML = icon(path);
  button.onclick = act;
  return button;
}
