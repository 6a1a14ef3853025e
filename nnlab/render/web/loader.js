// Turns the texts of ES modules into modules, with no further request. `bundle` in `__init__.py` puts this first.

/**
 * @param {Record<string, string>} sources Each module's text, by its file name.
 * @returns {(name: string) => Promise<any>} A function that imports the module of that name.
 */
export function loaderOf(sources) {
  /** @type {Record<string, string>} */
  const addresses = {};

  /** @param {string} name */
  function addressOf(name) {
    if (!(name in addresses)) {
      const linked = sources[name].replace(/^(import [^;]* from ")[./\w]*\/(\w+\.js)/gm, (_, start, other) => start + addressOf(other));
      const named = `${linked}\n//# sourceURL=${name}`;
      addresses[name] = URL.createObjectURL(new Blob([named], { type: "text/javascript" }));
    }
    return addresses[name];
  }

  return (name) => import(addressOf(name));
}
