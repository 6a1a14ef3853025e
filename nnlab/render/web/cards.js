// The course as cards, in the app and in the index of its files. `views/teaching/cards.py` describes them.

/** @import { Mode } from "./types.js" */
import { element } from "./dom.js";
import { unpack } from "./packet.js";
import { applyPalette } from "./theme.js";
import { Viewer } from "./viewer.js";

/** @typedef {{ part: string, name: string, title: string, about: string, length: string, next: string }} Card */

/**
 * @param {HTMLElement} parent
 * @param {Uint8Array} bytes
 * @param {Mode} mode
 * @param {(name: string) => string} addressOf
 */
export async function showCards(parent, bytes, mode, addressOf) {
  const root = element("div", parent, "nn-course");
  applyPalette(root, mode);
  const packet = await unpack(bytes);
  /** @type {Card[]} */
  const cards = packet.cards;
  /** @type {HTMLElement} */
  let list = root;
  cards.forEach(({ part, name, title, about, length, next }, number) => {
    if (part !== cards[number - 1]?.part) {
      element("h2", root, "", { text: part });
      list = element("div", root, "nn-cards");
    }
    const card = element("a", list, "nn-card", { href: addressOf(name), "aria-label": title, "data-lesson": name });
    const viewer = new Viewer(element("div", card, "", { inert: "" }));
    viewer.shared.mode = mode;
    viewer.frames = { 0: packet.frames[number] };
    viewer.render();
    element("strong", card, "", { text: `${number + 1}. ${title}` });
    element("span", card, "", { text: about });
    element("small", card, "", { text: next ? `${length}. Next: ${next}` : `${length}. The last lesson` });
  });
  return root;
}
