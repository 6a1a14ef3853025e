// This tab's pieces of work. They lie encrypted in IndexedDB. Their key lies in sessionStorage, which ends with the tab.

/** @typedef {Map<string, ArrayBuffer>} Pieces */

const DAYS_KEPT = 14; // The pieces of a closed tab cannot be read; after this long they are also deleted.
const DAY = 24 * 3600 * 1000;

/** @param {number} nBytes */
function randomHex(nBytes) {
  const bytes = crypto.getRandomValues(new Uint8Array(nBytes));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * A record's key is [the tab's id, the piece's name], and an array sorts after every name.
 * @param {IDBValidKey} tab
 */
function piecesOf(tab) {
  return IDBKeyRange.bound([tab], [tab, []]);
}

export class WorkStore {
  static async open() {
    const opening = indexedDB.open("nnlab", 1);
    opening.onupgradeneeded = () => ["pieces", "tabs"].forEach((name) => opening.result.createObjectStore(name));
    const store = new WorkStore(await resultOf(opening));
    await store.#claim();
    await store.#deleteForgotten();
    return store;
  }

  /** @param {IDBDatabase} database */
  constructor(database) {
    this.database = database;
    sessionStorage.nnlabTab ??= randomHex(16);
    sessionStorage.nnlabKey ??= randomHex(32);
    /** @type {string} */
    this.tab = sessionStorage.nnlabTab;
    /** @type {string} */
    this.key = sessionStorage.nnlabKey;
  }

  /** A duplicated tab starts with the id of one that is still open, so it takes a copy under an id of its own. */
  async #claim() {
    if (sessionStorage.nnlabIsOpen) {
      const pieces = await this.read();
      this.tab = randomHex(16);
      await this.write(pieces, [...pieces.keys()]);
      sessionStorage.nnlabTab = this.tab;
    }
    sessionStorage.nnlabIsOpen = "yes";
    addEventListener("pageshow", () => (sessionStorage.nnlabIsOpen = "yes"));
    addEventListener("pagehide", () => sessionStorage.removeItem("nnlabIsOpen"));
  }

  #pieces() {
    return this.database.transaction("pieces").objectStore("pieces");
  }

  /** @param {IDBObjectStore} pieces */
  async names(pieces = this.#pieces()) {
    const keys = await resultOf(pieces.getAllKeys(piecesOf(this.tab)));
    return keys.map((key) => /** @type {string[]} */ (key)[1]);
  }

  /** @returns {Promise<Pieces>} */
  async read() {
    const pieces = this.#pieces();
    const [names, contents] = await Promise.all([this.names(pieces), resultOf(pieces.getAll(piecesOf(this.tab)))]);
    return new Map(names.map((name, number) => [name, contents[number]]));
  }

  /**
   * All of it happens or none, so an index never points to a piece that is not there.
   * @param {(pieces: IDBObjectStore, tabs: IDBObjectStore) => void} work `tabs` holds when each was last used.
   */
  #change(work) {
    const transaction = this.database.transaction(["pieces", "tabs"], "readwrite");
    try {
      work(transaction.objectStore("pieces"), transaction.objectStore("tabs"));
    } catch (error) {
      transaction.abort();
      throw error;
    }
    return new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  }

  /**
   * @param {Pieces} newPieces
   * @param {string[]} wanted The names of all that are to stay.
   */
  async write(newPieces, wanted) {
    const unwanted = (await this.names()).filter((name) => !wanted.includes(name));
    await this.#change((pieces, tabs) => {
      for (const name of unwanted) pieces.delete([this.tab, name]);
      for (const [name, content] of newPieces) pieces.put(content, [this.tab, name]);
      if (wanted.length) tabs.put(Date.now(), this.tab);
    });
  }

  #deleteForgotten() {
    return this.#change((pieces, tabs) => {
      const walk = tabs.openCursor();
      walk.onsuccess = () => {
        const cursor = walk.result;
        if (!cursor) return;
        if (cursor.key === this.tab) {
          cursor.update(Date.now());
        } else if (Date.now() - cursor.value > DAYS_KEPT * DAY) {
          pieces.delete(piecesOf(cursor.key));
          cursor.delete();
        }
        cursor.continue();
      };
    });
  }
}
