// The index of the course's files.

/** @import { Mode } from "./types.js" */
import { showCards } from "./cards.js";
import { element } from "./dom.js";
import { fromBase64 } from "./packet.js";

/**
 * @param {HTMLElement} parent
 * @param {string} packed A packet in base64.
 * @param {Mode} mode
 */
export async function show(parent, packed, mode) {
  element("h1", parent, "", { text: document.title });
  await showCards(parent, fromBase64(packed), mode, (name) => `${name}.html`);
}
