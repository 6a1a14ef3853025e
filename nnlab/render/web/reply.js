// A student's reply to one question: the form that takes it, and how it compares with what Python worked out.

/** @import { Point, Question, Reply, Solution } from "./types.js" */
import { element } from "./dom.js";

const LONGEST_TEXT = 4000;

/**
 * For words from `lessons/markup.py`, which lets no HTML of the author's through.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Element} parent
 * @param {string} className
 * @param {string} html
 */
export function markup(tag, parent, className, html) {
  return Object.assign(element(tag, parent, className), { innerHTML: html });
}

/**
 * @param {Question["grid"]} grid
 * @param {Point} place
 */
function cellOf({ window: [left, right, bottom, top], side }, [x, y]) {
  const along = (/** @type {number} */ share) => Math.min(Math.max(Math.floor(share * side), 0), side - 1);
  return [along((x - left) / (right - left)), along((y - bottom) / (top - bottom))];
}

/**
 * The nearest of the places that Python has marked.
 * @param {Question["grid"]} grid
 * @param {Point} place
 * @returns {Point}
 */
export function snapped(grid, place) {
  const [left, right, bottom, top] = grid.window;
  const [column, row] = cellOf(grid, place);
  return [left + ((column + 0.5) / grid.side) * (right - left), bottom + ((row + 0.5) / grid.side) * (top - bottom)];
}

/**
 * Undefined for free text. `marking.py` compares in the same way.
 * @param {Question} question
 * @param {Solution} solution
 * @param {Reply} reply
 */
export function isRight({ kind, grid }, { right, low, high, turns }, reply) {
  if (kind === "text") return undefined;
  if (kind === "choice") return reply === right;
  if (kind === "number") return typeof reply === "number" && low <= reply && reply <= high;
  if (!Array.isArray(reply)) return false;
  const [column, row] = cellOf(grid, reply);
  return turns.filter((turn) => turn <= row * grid.side + column).length % 2 === 1;
}

/**
 * @param {HTMLElement} parent
 * @param {Question} question
 * @param {Reply} reply
 * @param {(reply: Reply) => void} onReply
 */
function addChoices(parent, { choices }, reply, onReply) {
  const buttons = choices.map(({ text, html }) => {
    const button = markup("button", parent, "nn-choice", html);
    button.ariaPressed = `${text === reply}`;
    button.onclick = () => {
      for (const other of buttons) other.ariaPressed = `${other === button}`;
      onReply(text);
    };
    return button;
  });
}

/**
 * @param {HTMLElement} parent
 * @param {Question} question
 * @param {Reply} reply What has been given so far.
 * @param {(reply: Reply) => void} onReply
 */
export function addForm(parent, question, reply, onReply) {
  const form = element("fieldset", parent, "nn-form", { "aria-label": "Your answer" });
  if (question.kind === "choice") {
    addChoices(form, question, reply, onReply);
  } else if (question.kind === "number") {
    const label = element("label", form, "", { text: "Your answer " });
    const input = element("input", label, "", { type: "number", step: "any", value: `${reply ?? ""}` });
    label.append(` ${question.unit}`);
    input.oninput = () => onReply(Number.isFinite(input.valueAsNumber) ? input.valueAsNumber : null);
  } else if (question.kind === "text") {
    const attributes = { "aria-label": "Your answer", placeholder: "Your answer", rows: "3", maxlength: `${LONGEST_TEXT}` };
    const area = element("textarea", form, "", { ...attributes, text: `${reply ?? ""}` });
    area.oninput = () => onReply(area.value.trim() ? area.value : null);
  } else {
    element("p", form, "nn-aside-note", { text: "Tap the map to answer." });
  }
  return form;
}

/**
 * What the student said, and what is right.
 * @param {HTMLElement} parent
 * @param {Question} question
 * @param {Solution} solution
 * @param {Reply} reply
 */
export function addVerdict(parent, question, solution, reply) {
  const { kind, choices, unit } = question;
  const right = isRight(question, solution, reply);
  const htmlOf = (/** @type {Reply} */ text) => choices.find((own) => own.text === text)?.html ?? "";
  if (reply !== null) {
    const line = element("p", parent, "nn-verdict", { "data-right": `${right}` });
    if (right !== undefined) element("strong", line, "", { text: right ? "✓ Right. " : "✗ Not right. " });
    if (kind === "choice") markup("span", line, "", `You said: ${htmlOf(reply)}`);
    else line.append(kind === "tap" ? "Your tap is ringed." : `You said: ${reply}${unit ?? ""}`);
  }
  if (right) return;
  if (kind === "choice") markup("p", parent, "nn-solution", `The answer: ${htmlOf(solution.right)}`);
  const slack = solution.tolerance ? ` (within ${solution.tolerance} counts)` : "";
  if (kind === "number") element("p", parent, "nn-solution", { text: `The answer: ${solution.text}${slack}` });
}
