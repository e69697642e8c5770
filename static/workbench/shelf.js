// Values kept in the browser for one person on one screen of one project, and shared by their tabs.

import { bench } from "./elements.js";

export class Shelf {
  // What the browser would not store, because its storage is full or switched off.
  #loose = new Map();

  constructor(name) {
    // `since` tells the project from a later one at the same address, whose assignments reuse the ids.
    this.prefix = `goldgate ${location.pathname} ${bench.dataset.since} ${bench.dataset.user} ${name} `;
  }

  get durable() {
    return this.#loose.size === 0;
  }

  /** In the order of their keys. */
  values() {
    const all = new Map([...this.#stored(), ...this.#loose]);
    return [...all.keys()].sort().map((key) => all.get(key));
  }

  put(key, value) {
    try {
      localStorage.setItem(this.prefix + key, JSON.stringify(value));
      this.#loose.delete(key);
    } catch {
      this.#loose.set(key, value);
    }
  }

  remove(key) {
    this.#loose.delete(key);
    if (this.#stored().some(([stored]) => stored === key)) localStorage.removeItem(this.prefix + key);
  }

  /** Calls the listener with each value that another tab puts, and with null for each that it removes. */
  watch(listener) {
    addEventListener("storage", ({ key, newValue }) => key?.startsWith(this.prefix) && listener(JSON.parse(newValue)));
  }

  #stored() {
    try {
      return Object.entries(localStorage)
        .filter(([key]) => key.startsWith(this.prefix))
        .map(([key, value]) => [key.slice(this.prefix.length), JSON.parse(value)]);
    } catch {
      return [];
    }
  }
}
