// Keeps the visitor's work in this browser, and hands it back to a server that has lost it. See `keeper.py`.

/** @import { Component } from "./streamlit.js" */
import { keepOneEntryForAnAction, onReconnect } from "./streamlit.js";
import { WorkStore } from "./work_store.js";

/**
 * @typedef {object} Session
 * @property {string} token
 * @property {string} revision Changes whenever the work does. Empty if there is none.
 * @property {boolean} isWaiting Whether the page waits to hear what this browser holds.
 * @property {boolean} hasHeard
 */

const RETRY_AFTER = 2000;

class ServerAway extends Error {}

class Keeper {
  store = WorkStore.open();
  isBusy = false;
  #isSaving = false;
  #returnedTo = ""; // The token of the session that has been given the pieces.
  #hadNothingFor = ""; // The same, if there were none.
  /** @type {string | null} */
  #keptRevision = null;
  /** @type {(name: string, value: unknown) => void} */
  report = () => {};

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.store.catch(() => {}); // It is reported once there is something to keep.
    // The stage changes the scene without a run of the whole page.
    addEventListener("nnlab-revision", (event) => this.hear({ ...this.session, revision: /** @type {CustomEvent} */ (event).detail }));
    addEventListener("beforeunload", (event) => this.#isSaving && event.preventDefault());
    // Streamlit reconnects without running the page, and a session that has never run ignores every gesture.
    onReconnect(() => this.report("reconnected", Date.now()));
  }

  /** @param {Session} session */
  hear(session) {
    this.session = session;
    this.#catchUp();
  }

  get #mustGiveBack() {
    return this.#returnedTo !== this.session.token && !this.session.hasHeard;
  }

  /** A new session knows nothing, so nothing is overwritten until it has had the pieces and said so. */
  get isBehind() {
    const { token, revision, hasHeard } = this.session;
    const mayOverwrite = hasHeard || this.#hadNothingFor === token;
    return this.#mustGiveBack || (mayOverwrite && revision !== this.#keptRevision);
  }

  async #catchUp() {
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      while (this.isBehind) await (this.#mustGiveBack ? this.#giveBack(this.session) : this.#save(this.session));
    } catch (error) {
      if (!(error instanceof ServerAway)) throw error;
      setTimeout(() => this.#catchUp(), RETRY_AFTER);
    } finally {
      this.isBusy = false;
    }
  }

  /**
   * @param {Session} session
   * @param {string} piece With none, the answer lists them.
   * @param {RequestInit} options
   */
  async #ask({ token }, piece, options = {}) {
    const { key } = await this.store;
    const headers = { "x-nnlab-token": token, "x-nnlab-key": key };
    try {
      const response = await fetch(`kept-work?piece=${piece}`, { headers, cache: "no-store", ...options });
      if (response.ok) return await response.arrayBuffer();
    } catch {
      // No answer at all means the same as a refusal.
    }
    throw new ServerAway();
  }

  /** @param {Session} session */
  async #giveBack(session) {
    const pieces = await this.store.then((store) => store.read()).catch(() => new Map());
    for (const [name, content] of pieces) await this.#ask(session, name, { method: "PUT", body: new Blob([content]) });
    if (session.token !== this.session.token) return;
    this.#returnedTo = session.token;
    this.#hadNothingFor = pieces.size ? "" : session.token;
    this.#keptRevision = pieces.size ? null : "";
    if (pieces.size || session.isWaiting) this.report("returned", session.token);
  }

  /** @param {Session} session */
  async #save(session) {
    this.#isSaving = true;
    try {
      const store = await this.store;
      /** @type {string[]} */
      const wanted = JSON.parse(new TextDecoder().decode(await this.#ask(session, "")));
      const held = await store.names();
      const newPieces = new Map();
      for (const name of wanted.filter((own) => !held.includes(own))) newPieces.set(name, await this.#ask(session, name));
      await store.write(newPieces, wanted);
    } catch (error) {
      if (error instanceof ServerAway) throw error;
      this.report("failure", session.token);
    } finally {
      this.#isSaving = false;
    }
    this.#keptRevision = session.revision;
  }
}

/** @type {Keeper | undefined} Streamlit mounts the component anew on each page, and the keeper outlives that. */
let keeper;

/** @param {Component<Session>} component */
export function mount({ data, setStateValue }) {
  if (!keeper) keepOneEntryForAnAction(); // Here, because every page has the keeper.
  keeper ??= new Keeper(data);
  Object.assign(window, { nnlabKeeper: keeper }); // For tests.
  keeper.report = setStateValue;
  keeper.hear(data);
}
