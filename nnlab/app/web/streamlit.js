// All that the scripts know of Streamlit's page. `tests/browser/test_streamlit.py` fails when any of it changes.

/** @import { Mode } from "../../render/web/types.js" */

/**
 * What Streamlit gives a component, each time that Python sends new data.
 * @template Data
 * @typedef {{ parentElement: HTMLElement, data: Data, setStateValue: (name: string, value: unknown) => void }} Component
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
