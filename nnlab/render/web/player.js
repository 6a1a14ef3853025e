// A lesson's words, questions and buttons, around a picture. The app and an offline file both show lessons with it.

/** @import { Outline, Reply, Slide } from "./types.js" */
/** @import { Viewer } from "./viewer.js" */
import { AnswerSheet } from "./answer_sheet.js";
import { element, Memo } from "./dom.js";
import { Presenting } from "./presenting.js";
import { addForm, addVerdict, isRight, markup, snapped } from "./reply.js";

/** @typedef {{ next?: { title: string, open: () => void }, all?: () => void }} Onward Where the student can go from here. */

/** @type {Record<string, number>} */
const STEP_KEYS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 };
const TEXT_FIELDS = "textarea, input:not([type=range])";
const NOT_KEPT = "This browser does not keep your answers. Finish the lesson before you reload.";

/**
 * @param {HTMLElement} parent
 * @param {string} text
 * @param {() => void} act
 */
function button(parent, text, act, className = "") {
  return Object.assign(element("button", parent, className, { text }), { onclick: act });
}

export class Player {
  #shown = new Memo();
  #listening = new AbortController();
  /** @type {{ lesson: Outline, slide: Slide, onward: Onward, sheet: AnswerSheet } | undefined} */
  #now;
  #wanted = 0; // The slide that was last asked for. Quick presses count from it.
  /** @type {Viewer | undefined} */
  #viewer;
  onLayout = () => {};

  /**
   * @param {HTMLElement} parent
   * @param {(slide: number) => void} turnTo The slide then comes to `show`.
   */
  constructor(parent, turnTo) {
    this.turnTo = turnTo;
    this.root = element("div", parent, "nn-lesson");
    const top = element("div", this.root, "nn-lesson-top");
    this.title = element("strong", top);
    this.progress = element("span", top, "nn-progress");
    this.presentButton = button(top, "Present", () => (this.presenting.isOn ? this.presenting.leave() : this.presenting.enter()));
    this.words = element("div", this.root, "nn-lesson-words", { "aria-live": "polite" });
    this.picture = element("div", this.root, "nn-lesson-picture");
    const lower = element("div", this.root, "nn-lesson-lower");
    this.reply = element("div", lower);
    const buttons = element("div", lower, "nn-buttons");
    this.back = button(buttons, "Back", () => this.#step(-1));
    this.forward = button(buttons, "Next", () => this.#step(1), "nn-primary");
    this.skip = button(buttons, "Skip", () => this.#step(1), "nn-quiet");
    this.note = element("p", lower, "nn-aside-note");

    const { signal } = this.#listening;
    this.presenting = new Presenting(this.root, () => this.#refresh(), signal);
    addEventListener("keydown", (event) => this.#onKey(event), { signal, capture: true });
  }

  /** @param {Viewer} viewer The one in `picture`. */
  watch(viewer) {
    this.#viewer = viewer;
    viewer.body.addEventListener("click", (event) => {
      const question = this.#now?.slide.question;
      const tap = viewer.placeUnder(event);
      if (tap && question?.kind === "tap" && this.#isOpen) this.#take(snapped(question.grid, tap.place));
    });
  }

  /** Counting from 1. */
  get #stepNumber() {
    return Math.floor((this.#now?.slide.number ?? 0) / 2) + 1;
  }

  get #answer() {
    return this.#now?.sheet.at(this.#stepNumber) ?? { reply: null };
  }

  /** Whether a question is on screen that can still be answered. */
  get #isOpen() {
    const slide = this.#now?.slide;
    return slide?.phase === "ask" && Boolean(slide.question) && !this.#answer.isFinal;
  }

  /** A student commits before they see. A lecturer has the room answer. */
  get #awaitsReply() {
    return this.#isOpen && this.#answer.reply === null && !this.presenting.isOn;
  }

  /** @param {Reply} reply */
  #take(reply) {
    this.#now?.sheet.put(this.#stepNumber, { reply });
    this.#refresh();
  }

  /** @param {number} direction */
  #step(direction) {
    const slides = this.#now?.lesson.slides ?? [];
    const next = slides[slides.indexOf(this.#wanted) + direction];
    this.presenting.fillScreen();
    if (next === undefined) return;
    this.#wanted = next;
    this.turnTo(next);
  }

  /**
   * In a presentation the keys step, whatever was touched last. Otherwise the slider and the picture have theirs.
   * @param {KeyboardEvent} event
   */
  #onKey(event) {
    if (!this.root.isConnected) return this.#listening.abort();
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || !(event.target instanceof Element)) return;
    const { isOn } = this.presenting;
    const isArrow = event.key.startsWith("Arrow");
    const isTyping = event.target.matches(TEXT_FIELDS) && isArrow;
    const isOurs = isOn || (/Left|Right/.test(event.key) && !this.picture.contains(event.target) && this.#wanted === this.#now?.slide.number);
    const direction = STEP_KEYS[event.key];

    if (event.key === "Escape" && isOn) this.presenting.leave();
    else if (!direction || isTyping || !isOurs) return;
    else if (direction < 0 || !this.#awaitsReply) this.#step(direction);
    event.preventDefault();
    event.stopPropagation();
  }

  /**
   * @param {Outline} lesson
   * @param {Slide} slide
   * @param {Onward} onward
   */
  show(lesson, slide, onward) {
    if (!this.#shown.isNew([lesson, slide])) return;
    const before = this.#now;
    const sheet = before?.lesson.id === lesson.id ? before.sheet : new AnswerSheet(lesson);
    this.#now = { lesson, slide, onward, sheet };
    this.#wanted = slide.number;
    this.root.dataset.phase = slide.phase;
    this.title.textContent = lesson.title;
    this.progress.textContent = slide.phase === "end" ? "" : `Step ${this.#stepNumber} of ${lesson.nSteps}`;
    this.words.replaceChildren();
    this.reply.replaceChildren();

    if (slide.text) markup("div", this.words, "", slide.text);
    if (slide.question) markup("div", this.words, "nn-question", slide.question.html);
    if (slide.phase === "answer") this.#showAnswer(slide, sheet);
    else if (slide.phase === "end") this.#showEnd(lesson, onward, sheet);
    else if (slide.question) addForm(this.reply, slide.question, this.#answer.reply, (reply) => this.#take(reply)).disabled = !this.#isOpen;
    this.#refresh();
    if (before && this.root.getBoundingClientRect().top < 0) this.root.scrollIntoView();
  }

  /**
   * @param {Slide} slide
   * @param {AnswerSheet} sheet
   */
  #showAnswer({ question, solution, figures = [], answer = "" }, sheet) {
    const { reply } = this.#answer;
    if (question) {
      // A lecturer who has only stepped past a question may still take it later.
      if (reply !== null || !this.presenting.isOn) sheet.put(this.#stepNumber, { reply, isFinal: true, isRight: isRight(question, solution, reply) });
      addVerdict(this.reply, question, solution, reply);
    }
    for (const { label, before, after } of figures) {
      const figure = element("div", this.reply, "nn-figure", { "data-count": `${figures.length}` });
      element("span", figure, "", { text: label });
      element("strong", figure, "", { text: before ? `${before} → ${after}` : after });
    }
    markup("div", this.reply, "", answer);
  }

  /**
   * @param {Outline} lesson
   * @param {Onward} onward
   * @param {AnswerSheet} sheet
   */
  #showEnd({ nMarked, questions, slides }, { next, all }, sheet) {
    element("p", this.words, "nn-question", { text: "That is the end of this lesson." });
    if (questions.length) {
      const yours = element("div", this.reply, "nn-hand-in");
      if (nMarked) element("p", yours, "", { text: `You got ${sheet.score} of ${nMarked} right.` });
      const name = element("input", element("label", yours, "", { text: "Your name " }), "", { value: sheet.student, maxlength: "200" });
      const handIn = element("div", yours, "nn-buttons");
      const download = button(handIn, "Download your answers", () => sheet.download());
      download.disabled = !sheet.student.trim();
      name.oninput = () => {
        sheet.student = name.value;
        download.disabled = !name.value.trim();
      };
      const again = button(handIn, "Start again", () => {
        if (again.textContent === "Start again") {
          again.textContent = "Erase my answers?";
          return;
        }
        sheet.clear();
        this.turnTo(slides[0]);
      }, "nn-quiet");
    }
    const onward = element("div", this.reply, "nn-buttons");
    if (next) button(onward, `Next lesson: ${next.title}`, next.open, "nn-primary");
    if (all) button(onward, "All lessons", () => {
      this.presenting.leave();
      all();
    });
  }

  #refresh() {
    if (!this.#now) return;
    const { lesson, slide, sheet } = this.#now;
    const { reply } = this.#answer;
    this.presentButton.textContent = this.presenting.isOn ? "Leave" : "Present";
    this.back.disabled = slide.number === lesson.slides[0];
    this.forward.textContent = slide.phase === "ask" ? "Reveal" : "Next";
    this.forward.hidden = slide.phase === "end";
    this.forward.disabled = this.#awaitsReply;
    this.skip.hidden = !this.#awaitsReply;
    this.note.textContent = sheet.isKept || !lesson.questions.length ? "" : NOT_KEPT;
    if (this.#viewer) {
      this.#viewer.shared.tapped = Array.isArray(reply) ? reply : null;
      this.#viewer.redraw();
    }
    this.onLayout();
  }
}
