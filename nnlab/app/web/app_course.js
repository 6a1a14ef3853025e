// The course's cards in the app. Each is a real link, but a plain click opens it without loading the page again.

/** @import { Component } from "./streamlit.js" */
import { showCards } from "../../render/web/cards.js";
import { themeMode } from "./streamlit.js";

/** @param {Component<Uint8Array>} component */
export async function mount({ parentElement, data, setTriggerValue }) {
  parentElement.onclick = (event) => {
    const card = event.target instanceof Element && event.target.closest(".nn-card");
    if (!(card instanceof HTMLElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    setTriggerValue("opened", card.dataset.lesson);
  };
  const mode = themeMode();
  const shown = parentElement.querySelector(".nn-course");
  if (shown instanceof HTMLElement && shown.dataset.mode === mode) return;
  shown?.remove();
  await showCards(parentElement, data, mode, (name) => `?lesson=${name}`);
}
