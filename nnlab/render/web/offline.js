// An exported page. It holds a frame for every stop of its slider, so it needs no server.

import { unpack } from "./packet.js";
import { Viewer } from "./viewer.js";

/**
 * @param {HTMLElement} parent
 * @param {HTMLElement} caption
 * @param {string} packed A packet in base64.
 */
export async function showOffline(parent, caption, packed) {
  const packet = await unpack(Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0)));
  const viewer = new Viewer(parent);
  const { slider } = viewer;
  viewer.root.classList.add("nn-fills");
  viewer.frames = packet.frames;
  viewer.shared.mode = packet.mode;
  viewer.onShow = (picture) => (caption.textContent = picture.caption);
  slider.show(packet.slider, 0, packet.value);
  slider.slideTo(slider.stopNear(packet.value));
}
