// Small things that a page remembers, such as typed values. A reader's code is in live/ui/store.js.
/* exported Kept */
"use strict";

const Kept = (() => {
  /** @param {string} name */
  const keyOf = (name) => `first-kernel-page:${location.pathname} ${name}`;

  /** @type {(storage: "localStorage" | "sessionStorage", name: string) => any} */
  function read(storage, name) {
    try {
      return JSON.parse(window[storage].getItem(keyOf(name)) ?? "null");
    } catch {
      return null;
    }
  }

  /** @type {(storage: "localStorage" | "sessionStorage", name: string, value: unknown) => void} */
  function write(storage, name, value) {
    try {
      if (value) window[storage].setItem(keyOf(name), JSON.stringify(value));
      else window[storage].removeItem(keyOf(name));
    } catch {
      // The page works without it.
    }
  }

  return { read, write };
})();
