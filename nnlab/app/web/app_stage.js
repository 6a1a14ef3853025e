// The app as the stage's host. What changes the scene goes through Streamlit, and the rest to a route of its own.

/** @import { Host, Request } from "../../stage/web/stage.js" */
/** @import { Component } from "./streamlit.js" */
import { Stage } from "../../stage/web/stage.js";
import { isConnected, scrolled, themeMode } from "./streamlit.js";

const BOTTOM_MARGIN = 6;

/** @param {Request} request */
async function postQuickly(request) {
  try {
    const response = await fetch("stage-frames", { method: "POST", body: JSON.stringify(request) });
    return response.ok ? new Uint8Array(await response.arrayBuffer()) : null;
  } catch {
    return null; // The server is away, and Streamlit will bring it back.
  }
}

/** @type {Host["heightFor"]} */
function heightFor(viewer) {
  const top = viewer.body.getBoundingClientRect().top + scrolled();
  return innerHeight - top - viewer.slider.element.offsetHeight - BOTTOM_MARGIN;
}

/** @type {WeakMap<HTMLElement, Stage>} */
const stages = new WeakMap();

/**
 * Hands a packet to the component's stage, which `build` makes if there is none yet.
 * @param {Component<Uint8Array>} component
 * @param {(host: Host) => Stage} build
 */
export function mountStage({ parentElement, data, setStateValue }, build) {
  const post = (/** @type {Request} */ request) => setStateValue("request", request);
  let stage = stages.get(parentElement);
  if (!stage?.viewer.root.isConnected) {
    stage = build({ isWholePage: true, isConnected, themeMode, heightFor, post, postQuickly });
    stages.set(parentElement, stage);
  }
  stage.host.post = post;
  stage.receive(data);
}

/** @param {Component<Uint8Array>} component */
export function mount(component) {
  mountStage(component, (host) => new Stage(component.parentElement, host));
}
