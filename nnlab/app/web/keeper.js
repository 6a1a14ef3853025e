// Keeps the visitor's work in this browser, and hands it back to a server that has lost it. See `keeper.py`.
// The pieces lie encrypted in IndexedDB. Their key lies in sessionStorage, which ends with the tab.

const DAYS_KEPT = 14; // The pieces of a closed tab cannot be read; after this long they are also deleted.
const RETRY_AFTER = 2000;

function randomHex(count) {
  return Array.from(crypto.getRandomValues(new Uint8Array(count)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** This tab's pieces. A record's key is [the tab's id, the piece's name]. */
class Shelf {
  static async open() {
    const opening = indexedDB.open("nnlab", 1);
    opening.onupgradeneeded = () => ["pieces", "tabs"].forEach((name) => opening.result.createObjectStore(name));
    const shelf = new Shelf(await resultOf(opening));
    await shelf.claim();
    await shelf.sweep();
    return shelf;
  }

  constructor(database) {
    this.database = database;
    this.id = sessionStorage.nnlabTab ??= randomHex(16);
    this.key = sessionStorage.nnlabKey ??= randomHex(32);
  }

  /** A duplicated tab starts with the id of one that is still open, so it takes a copy under an id of its own. */
  async claim() {
    if (sessionStorage.nnlabIsOpen) {
      const pieces = await this.read();
      this.id = randomHex(16);
      await this.write(pieces, [...pieces.keys()]);
      sessionStorage.nnlabTab = this.id;
    }
    sessionStorage.nnlabIsOpen = "yes";
    addEventListener("pageshow", () => (sessionStorage.nnlabIsOpen = "yes"));
    addEventListener("pagehide", () => sessionStorage.removeItem("nnlabIsOpen"));
  }

  rangeOf(id) {
    return IDBKeyRange.bound([id], [id, []]);
  }

  async names() {
    const store = this.database.transaction("pieces").objectStore("pieces");
    return (await resultOf(store.getAllKeys(this.rangeOf(this.id)))).map(([, name]) => name);
  }

  async read() {
    const store = this.database.transaction("pieces").objectStore("pieces");
    const range = this.rangeOf(this.id);
    const [keys, contents] = await Promise.all([resultOf(store.getAllKeys(range)), resultOf(store.getAll(range))]);
    return new Map(keys.map(([, name], number) => [name, contents[number]]));
  }

  /** All of it happens or none, so an index never points to a piece that is not there. */
  change(work) {
    const transaction = this.database.transaction(["pieces", "tabs"], "readwrite");
    work(transaction.objectStore("pieces"), transaction.objectStore("tabs"));
    return new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  }

  async write(newPieces, wanted) {
    const unwanted = (await this.names()).filter((name) => !wanted.includes(name));
    await this.change((pieces, tabs) => {
      for (const name of unwanted) pieces.delete([this.id, name]);
      for (const [name, content] of newPieces) pieces.put(content, [this.id, name]);
      if (wanted.length) tabs.put(Date.now(), this.id);
    });
  }

  sweep() {
    return this.change((pieces, tabs) => {
      tabs.openCursor().onsuccess = ({ target: { result: cursor } }) => {
        if (!cursor) return;
        if (cursor.key === this.id) cursor.update(Date.now());
        else if (Date.now() - cursor.value > DAYS_KEPT * 24 * 3600 * 1000) {
          pieces.delete(this.rangeOf(cursor.key));
          cursor.delete();
        }
        cursor.continue();
      };
    });
  }
}

class ServerAway extends Error {}

class Keeper {
  constructor() {
    this.shelf = Shelf.open();
    this.shelf.catch(() => {}); // Reported once there is something to keep.
    this.returnedTo = null; // The token of the session that has been given the pieces.
    this.mayOverwrite = false;
    this.keptRevision = null;
    // The stage changes the scene without a run of the whole page.
    addEventListener("nnlab-revision", ({ detail }) => this.hear({ ...this.session, revision: detail }));
    this.watchConnection();
    addEventListener("beforeunload", (event) => this.isSaving && event.preventDefault());
  }

  /** Streamlit reconnects without running the page, and a session that has never run ignores every gesture. */
  watchConnection() {
    const app = document.querySelector("[data-test-connection-state]");
    const onChange = () => app.dataset.testConnectionState === "CONNECTED" && this.report("reconnected", Date.now());
    new MutationObserver(onChange).observe(app, { attributeFilter: ["data-test-connection-state"] });
  }

  hear(session) {
    if (session.token !== this.session?.token) this.mayOverwrite = false;
    this.session = session;
    this.catchUp();
  }

  async ask({ token }, name, options = {}) {
    const { key } = await this.shelf;
    const headers = { "x-nnlab-token": token, "x-nnlab-key": key };
    try {
      const response = await fetch(`kept-work?piece=${name}`, { headers, cache: "no-store", ...options });
      if (!response.ok) throw new Error(response.statusText);
      return await response.blob();
    } catch {
      throw new ServerAway();
    }
  }

  /** A new session knows nothing, so nothing is overwritten until it has had the pieces and said so. */
  async giveBack(session) {
    const pieces = await this.shelf.then((shelf) => shelf.read()).catch(() => new Map());
    for (const [name, body] of pieces) await this.ask(session, name, { method: "PUT", body });
    if (session.token !== this.session.token) return;
    this.returnedTo = session.token;
    this.mayOverwrite = pieces.size === 0;
    this.keptRevision = pieces.size ? null : "";
    if (pieces.size || session.isWaiting) this.report("returned", session.token);
  }

  async save(session) {
    const shelf = await this.shelf;
    const wanted = JSON.parse(await (await this.ask(session, "")).text());
    const held = await shelf.names();
    const newPieces = new Map();
    for (const name of wanted.filter((name) => !held.includes(name))) {
      newPieces.set(name, await (await this.ask(session, name)).arrayBuffer());
    }
    await shelf.write(newPieces, wanted);
  }

  async step() {
    const { session } = this;
    if (this.returnedTo !== session.token && !session.hasHeard) return this.giveBack(session);
    try {
      this.isSaving = true;
      await this.save(session);
    } catch (error) {
      if (error instanceof ServerAway) throw error;
      this.report("failure", session.token);
    } finally {
      this.isSaving = false;
    }
    this.keptRevision = session.revision;
  }

  get isBehind() {
    const { token, revision, hasHeard } = this.session;
    if (this.returnedTo !== token && !hasHeard) return true;
    return (this.mayOverwrite || hasHeard) && revision !== this.keptRevision;
  }

  async catchUp() {
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      while (this.isBehind) await this.step();
    } catch {
      setTimeout(() => this.catchUp(), RETRY_AFTER);
    } finally {
      this.isBusy = false;
    }
  }
}

// Streamlit mounts this anew on each page, so the keeper lives on the window.
export default function ({ data, setStateValue }) {
  window.nnlabKeeper ??= new Keeper();
  window.nnlabKeeper.report = setStateValue;
  window.nnlabKeeper.hear(data);
}
