// A lesson in the app: the player around a live stage. Turning a slide is one more gesture.

/** @import { Outline, Slide } from "../../render/web/types.js" */
/** @import { Host } from "../../stage/web/stage.js" */
/** @import { Component } from "./streamlit.js" */
import { Player } from "../../render/web/player.js";
import { applyPalette } from "../../render/web/theme.js";
import { Stage } from "../../stage/web/stage.js";
import { mountStage } from "./app_stage.js";

/** @typedef {{ lesson: Outline, words: Slide, next: { name: string, title: string } | null }} LessonSettings */

/**
 * @param {HTMLElement} parent
 * @param {Host} host
 */
function stageInPlayer(parent, host) {
  const player = new Player(parent, (slide) => stage.send({ type: "turn", slide }, false));
  const stage = new Stage(player.picture, host);
  const open = (/** @type {string} */ lesson) => stage.send({ type: "open", lesson }, false);
  player.watch(stage.viewer);
  player.onLayout = () => dispatchEvent(new Event("resize"));
  stage.viewer.onShow = () => {
    const { mode } = stage.viewer.shared;
    if (player.root.dataset.mode !== mode) applyPalette(player.root, mode);
  };
  host.onPacket = (/** @type {LessonSettings} */ { lesson, words, next }) => {
    player.show(lesson, words, { next: next ? { title: next.title, open: () => open(next.name) } : undefined, all: () => open("") });
  };
  return stage;
}

/** @param {Component<Uint8Array>} component */
export function mount(component) {
  mountStage(component, (host) => stageInPlayer(component.parentElement, host));
}
