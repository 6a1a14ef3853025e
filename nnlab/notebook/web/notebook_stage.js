// A notebook as the stage's host. Every request is a message to the kernel.

/** @import { Host } from "../../stage/web/stage.js" */
import { element } from "../../render/web/dom.js";
import { Stage } from "../../stage/web/stage.js";

/**
 * What anywidget gives.
 * @typedef {object} Model
 * @property {(name: string) => any} get
 * @property {(content: unknown) => void} send
 * @property {(event: string, listener: (...values: any[]) => void) => void} on
 * @property {(event: string, listener: (...values: any[]) => void) => void} off
 */

const MOST_HEIGHT = 520;
const SHARE_OF_WINDOW = 0.62;

/**
 * Every notebook program has its own themes, but in a dark one the text is light.
 * @param {HTMLElement} parent
 */
function themeModeOf(parent) {
  const [red, green, blue] = getComputedStyle(parent).color.match(/[\d.]+/g)?.map(Number) ?? [];
  return (red + green + blue) / 3 > 128 ? "dark" : "light";
}

/**
 * @param {Model} model
 * @param {Stage} stage
 */
function addRuleMenu(model, stage) {
  /** @type {string[]} */
  const titles = model.get("titles");
  if (titles.length < 2) return;
  const menu = element("select", null, "nn-rules", { "aria-label": "Rule" });
  for (const text of titles) element("option", menu, "", { text });
  const showChosen = () => (menu.selectedIndex = model.get("chosen"));
  showChosen();
  model.on("change:chosen", showChosen);
  menu.onchange = () => stage.send({ type: "choose", number: menu.selectedIndex }, false);
  stage.viewer.bar.prepend(menu);
}

/** @param {{ model: Model, el: HTMLElement }} widget */
export function render({ model, el }) {
  const view = Math.random().toString(36).slice(2); // One widget may be shown in several cells.
  el.classList.add("nn-notebook", "tex2jax_ignore", "mathjax_ignore");
  el.dataset.lmSuppressShortcuts = "true"; // Or JupyterLab would take the arrow keys.

  /** @type {Host} */
  const host = {
    isWholePage: false,
    isConnected: () => true,
    themeMode: () => themeModeOf(el),
    heightFor: () => Math.min(SHARE_OF_WINDOW * innerHeight, MOST_HEIGHT),
    post: (request) => model.send({ view, request }),
  };
  const stage = new Stage(el, host);
  addRuleMenu(model, stage);

  /** @type {(content: { view: string }, buffers: DataView[]) => void} */
  const receive = (content, [{ buffer, byteOffset, byteLength }]) => {
    if (content.view === view) stage.receive(new Uint8Array(buffer, byteOffset, byteLength));
  };
  model.on("msg:custom", receive);
  model.send({ view, request: null });
  return () => {
    model.off("msg:custom", receive);
    stage.end();
  };
}
