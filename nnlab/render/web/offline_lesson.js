// A lesson with no server. The address holds the slide, so Back and a reload keep the place.

/** @import { Mode, Outline, Slide } from "./types.js" */
import { OfflinePicture } from "./offline_picture.js";
import { fromBase64, unpack } from "./packet.js";
import { Player } from "./player.js";

/**
 * What `lesson_file.py` writes.
 * @typedef {object} Content
 * @property {Outline} lesson
 * @property {Record<number, Slide>} words
 * @property {Record<number, string>} packets
 * @property {{ index?: string, next?: { title: string, address: string } }} links
 */

function slideInAddress() {
  return Number(location.hash.match(/^#slide=(\d+)$/)?.[1] ?? 0);
}

/**
 * @param {HTMLElement} parent
 * @param {Content} content
 * @param {Mode} mode
 */
export async function show(parent, { lesson, words, packets, links: { index, next } }, mode) {
  const player = new Player(parent, turnTo);
  const picture = new OfflinePicture(player.picture, mode);
  player.watch(picture.viewer);
  player.onLayout = () => picture.fit();
  const onward = {
    next: next && { title: next.title, open: () => location.assign(next.address) },
    all: index ? () => location.assign(index) : undefined,
  };
  let wanted = 0;

  /** @param {number} number */
  async function showSlide(number) {
    wanted = number;
    const slide = words[number] ?? words[0];
    const lastWithPicture = lesson.slides[lesson.slides.length - 2];
    const packet = await unpack(fromBase64(packets[Math.min(slide.number, lastWithPicture)]));
    if (wanted !== number) return; // The student has gone on meanwhile.
    player.show(lesson, slide, onward);
    picture.show(packet);
  }

  /** @param {number} number */
  function turnTo(number) {
    showSlide(number);
    try {
      history.pushState(null, "", `#slide=${number}`);
    } catch {
      // A page in a locked frame may not change its address. The lesson goes on without it.
    }
  }

  addEventListener("popstate", () => showSlide(slideInAddress()));
  await showSlide(slideInAddress());
}
