// Finds the glossary's terms in a text, so that each can offer its meaning.

import { element } from "./dom.js";

/** @type {{ pattern: string, meaning: string }[]} `glossary.py` fills it in. */
const GLOSSARY = JSON.parse("@GLOSSARY@");
const ANY_TERM = new RegExp(GLOSSARY.map(({ pattern }) => `(${pattern})`).join("|"), "g");

/**
 * Plain text and terms in turn. A term that comes again is plain.
 * @param {string} text
 * @returns {{ text: string, meaning?: string }[]}
 */
function piecesOf(text) {
  const pieces = [];
  const seen = new Set();
  let end = 0;
  for (const match of text.matchAll(ANY_TERM)) {
    const { meaning } = GLOSSARY[match.findLastIndex((group) => group !== undefined) - 1];
    if (seen.has(meaning)) continue;
    seen.add(meaning);
    pieces.push({ text: text.slice(end, match.index) }, { text: match[0], meaning });
    end = match.index + match[0].length;
  }
  return [...pieces, { text: text.slice(end) }];
}

/** A run of text with its terms marked. From frame to frame mostly numbers change, so its elements stay. */
export class TextWithTerms {
  #text = "";
  #meanings = "";
  /** @type {CharacterData[]} */
  #nodes = [];

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.element = element("span", parent);
  }

  /** @param {string} text */
  show(text) {
    if (text === this.#text) return;
    this.#text = text;
    const pieces = piecesOf(text);
    const meanings = pieces.map(({ meaning }) => meaning).join();
    if (meanings !== this.#meanings || !this.#nodes.length) {
      this.#meanings = meanings;
      this.element.replaceChildren();
      this.#nodes = pieces.map(({ meaning }) => this.#addNode(meaning));
    }
    pieces.forEach((piece, number) => {
      if (this.#nodes[number].data !== piece.text) this.#nodes[number].data = piece.text;
    });
  }

  /** @param {string | undefined} meaning */
  #addNode(meaning) {
    // Not a real button, which could not be broken across lines.
    const attributes = { role: "button", tabindex: "0", "aria-description": meaning ?? "" };
    const parent = meaning ? element("span", this.element, "nn-term", attributes) : this.element;
    return parent.appendChild(document.createTextNode(""));
  }
}

/**
 * The term that an event is about, if any.
 * @param {Event} event
 */
export function termOf({ target }) {
  return target instanceof HTMLElement && target.matches(".nn-term") ? target : null;
}
