// A student's answers. The browser keeps them, and `lessons/answers.py` reads the file that they hand in.

/** @import { Outline, Reply } from "./types.js" */
import { element } from "./dom.js";

/** @typedef {{ reply: Reply, isFinal?: boolean, isRight?: boolean }} Answer It is final once the answer has been seen. */

const VERSION = 1;

export class AnswerSheet {
  /** @type {{ student: string, answers: Record<number, Answer> }} The answers are by step, counting from 1. */
  #kept = { student: "", answers: {} };
  isKept = true;

  /** @param {Outline} lesson */
  constructor(lesson) {
    this.lesson = lesson;
    this.#read();
  }

  get #key() {
    return `nnlab answers ${this.lesson.id}`;
  }

  /** @param {() => void} work */
  #inStorage(work) {
    try {
      work();
    } catch {
      this.isKept = false; // A browser may keep a page in a frame from its storage.
    }
  }

  #read() {
    this.#inStorage(() => Object.assign(this.#kept, JSON.parse(localStorage.getItem(this.#key) ?? "{}")));
  }

  /** @param {() => void} change */
  #change(change) {
    if (this.isKept) this.#read(); // Another tab may have the same lesson.
    change();
    this.#inStorage(() => localStorage.setItem(this.#key, JSON.stringify(this.#kept)));
  }

  get student() {
    return this.#kept.student;
  }

  set student(name) {
    this.#change(() => (this.#kept.student = name));
  }

  get score() {
    return Object.values(this.#kept.answers).filter(({ isRight }) => isRight).length;
  }

  /**
   * @param {number} step
   * @returns {Answer}
   */
  at(step) {
    return this.#kept.answers[step] ?? { reply: null };
  }

  /**
   * @param {number} step
   * @param {Answer} answer
   */
  put(step, answer) {
    this.#change(() => (this.#kept.answers[step] = answer));
  }

  clear() {
    this.#change(() => (this.#kept = { student: "", answers: {} }));
  }

  download() {
    const { title, questions } = this.lesson;
    const answers = questions.map((own) => ({ ...own, reply: this.at(own.step).reply }));
    const content = { format: "nnlab answers", version: VERSION, lesson: title, student: this.student.trim(), answers };
    const address = URL.createObjectURL(new Blob([JSON.stringify(content, null, 1)], { type: "application/json" }));
    const name = `${title} ${this.student}`.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 100);
    element("a", null, "", { href: address, download: `${name}.json` }).click();
  }
}
