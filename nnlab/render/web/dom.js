// Small helpers for building the page.

/**
 * Text only ever enters the page as `textContent`, so a user's label stays text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Element | null} parent
 * @param {string} [className]
 * @param {Record<string, string>} [attributes] `text` is the content.
 */
export function element(tag, parent, className = "", attributes = {}) {
  const made = document.createElement(tag);
  made.className = className;
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "text") made.textContent = value;
    else made.setAttribute(name, value);
  }
  parent?.append(made);
  return made;
}

/** Remembers a value, so that work is only done again when the value has changed. */
export class Memo {
  /** @type {string | undefined} */
  #last;

  /** @param {unknown} value */
  isNew(value) {
    const text = JSON.stringify(value);
    const isNew = text !== this.#last;
    this.#last = text;
    return isNew;
  }
}

/** While a gesture lasts, the watched elements may grow but not shrink, so that the map does not jump under the hand. */
export class Steadier {
  /** @type {Map<HTMLElement, number>} */
  #heights = new Map();
  #isHolding = false;
  #observer = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) this.#note(/** @type {HTMLElement} */ (target), contentRect.height);
  });

  /** @param {HTMLElement} target */
  watch(target) {
    this.#observer.observe(target);
  }

  /** @param {boolean} isHolding */
  hold(isHolding) {
    if (isHolding === this.#isHolding) return;
    this.#isHolding = isHolding;
    for (const [target, height] of this.#heights) target.style.minHeight = isHolding ? `${height}px` : "";
  }

  /**
   * @param {HTMLElement} target
   * @param {number} height
   */
  #note(target, height) {
    if (!target.isConnected) {
      this.#heights.delete(target);
      this.#observer.unobserve(target);
      return;
    }
    this.#heights.set(target, height);
    if (this.#isHolding) target.style.minHeight = `${height}px`;
  }
}
