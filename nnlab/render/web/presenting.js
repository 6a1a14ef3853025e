// Presenting a lesson: it covers the window, and the screen too if the browser allows that.

const KEPT_AS = "nnlab presenting";

/** @param {() => unknown} work */
function inStorage(work) {
  try {
    return work();
  } catch {
    return null; // A browser may keep a page in a frame from its storage.
  }
}

export class Presenting {
  isOn = false;

  /**
   * @param {HTMLElement} root
   * @param {() => void} onChange
   * @param {AbortSignal} signal Ends the listening.
   */
  constructor(root, onChange, signal) {
    this.root = root;
    this.onChange = onChange;
    this.#set(Boolean(inStorage(() => sessionStorage.getItem(KEPT_AS))));
    // In full screen the browser takes Escape for itself.
    document.addEventListener("fullscreenchange", () => !document.fullscreenElement && this.isOn && this.leave(), { signal });
  }

  /** @param {boolean} isOn */
  #set(isOn) {
    this.isOn = isOn;
    this.root.classList.toggle("nn-presenting", isOn);
    inStorage(() => sessionStorage.setItem(KEPT_AS, isOn ? "yes" : ""));
  }

  /** It takes a key or a click, so after a reload it comes with the next step. */
  fillScreen() {
    if (this.isOn && !document.fullscreenElement) document.documentElement.requestFullscreen?.().catch(() => {});
  }

  enter() {
    this.#set(true);
    this.fillScreen();
    this.onChange();
  }

  leave() {
    this.#set(false);
    if (document.fullscreenElement) document.exitFullscreen();
    this.onChange();
  }
}
