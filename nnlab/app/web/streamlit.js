// All that the scripts know of Streamlit's page. `tests/browser/test_streamlit.py` fails when any of it changes.

/** @import { Mode } from "../../render/web/types.js" */

/** @typedef {(name: string, value: unknown) => void} Report */

/**
 * What Streamlit gives a component, each time that Python sends new data.
 * @template Data
 * @typedef {{ parentElement: HTMLElement, data: Data, setStateValue: Report, setTriggerValue: Report }} Component
 */

const CONNECTION = "data-test-connection-state";

function app() {
  return /** @type {HTMLElement} */ (document.querySelector(`[${CONNECTION}]`));
}

export function isConnected() {
  return app().getAttribute(CONNECTION) === "CONNECTED";
}

/** @param {() => void} listener */
export function onReconnect(listener) {
  new MutationObserver(() => isConnected() && listener()).observe(app(), { attributeFilter: [CONNECTION] });
}

/**
 * Streamlit tells a component nothing of a change of theme, so it is read off the background.
 * @returns {Mode}
 */
export function themeMode() {
  const [red, green, blue] = getComputedStyle(app()).backgroundColor.match(/\d+/g)?.map(Number) ?? [];
  return (red + green + blue) / 3 < 128 ? "dark" : "light";
}

/** How far the page has been scrolled. */
export function scrolled() {
  return document.querySelector('[data-testid="stMain"]')?.scrollTop ?? 0;
}

/**
 * A change of page makes two entries in the history, one for the path and one for the scene, in either order. Back
 * would stop at the half-made one. So until the visitor acts again, a new address takes the place of the last.
 */
export function keepOneEntryForAnAction() {
  const push = history.pushState.bind(history);
  let hasEntry = true;
  for (const kind of ["pointerdown", "keydown", "wheel", "input", "drop"]) {
    addEventListener(kind, () => (hasEntry = false), { capture: true, passive: true });
  }
  history.pushState = (state, unused, address) => {
    if (hasEntry) history.replaceState(state, unused, address);
    else push(state, unused, address);
    hasEntry = true;
  };
}
