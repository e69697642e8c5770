// Answers on their way to the server, in order. An entry stays until it is stored, or until its refusal is dismissed.
//
// An entry is {about, url, body, summary, link?}, where `about` is the id of the assignment or ticket. It outlives
// the page, so it must hold none of the ticket's text.
// Events: "change"; "stored" with the reply; "refused" with the entry; "elsewhere" with another tab's entry.

import { Interruption, Refusal, request } from "./api.js";
import { Shelf } from "./shelf.js";

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 8_000;

class Outbox extends EventTarget {
  #shelf = new Shelf("outbox");
  #sending = null;
  #retry = null;
  #delay = FIRST_RETRY_MS;

  constructor() {
    super();
    this.#shelf.watch((entry) => {
      if (entry) this.#tell(entry.refusal ? "refused" : "elsewhere", entry);
      this.#tell("change");
    });
    addEventListener("online", () => this.flush());
    addEventListener("beforeunload", (event) => this.#shelf.durable || event.preventDefault());
  }

  get unsaved() {
    return this.#shelf.values().filter((entry) => !entry.refusal);
  }

  get refused() {
    return this.#shelf.values().filter((entry) => entry.refusal);
  }

  on(name, listener) {
    this.addEventListener(name, ({ detail }) => listener(detail));
  }

  add(entry) {
    // Later than every other entry, even if the clock was set back.
    const at = Math.max(Date.now(), ...this.#shelf.values().map((earlier) => earlier.at + 1));
    const key = `${at} ${entry.about}`;
    this.#shelf.put(key, { ...entry, at, key });
    this.#tell("change");
    this.flush();
  }

  dismiss(entry) {
    this.#shelf.remove(entry.key);
    this.#tell("change");
  }

  /** Resolves when everything is sent, or when the connection fails and a retry is set. */
  flush() {
    this.#sending ??= this.#sendAll().finally(() => (this.#sending = null));
    return this.#sending;
  }

  async #sendAll() {
    clearTimeout(this.#retry);
    try {
      while (this.unsaved.length) {
        // Tabs take turns. Plain HTTP has no locks: there an entry may be sent twice, which stores it once.
        await (navigator.locks?.request(this.#shelf.prefix, () => this.#sendOldest()) ?? this.#sendOldest());
        this.#delay = FIRST_RETRY_MS;
      }
    } catch (error) {
      if (!(error instanceof Interruption)) throw error;
      this.#retry = setTimeout(() => this.flush(), this.#delay);
      this.#delay = Math.min(2 * this.#delay, LONGEST_RETRY_MS);
    }
  }

  async #sendOldest() {
    const [entry] = this.unsaved;
    if (!entry) return;
    try {
      const reply = await request(entry.url, entry.body);
      this.#shelf.remove(entry.key);
      this.#tell("stored", reply);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#shelf.put(entry.key, { ...entry, refusal: error.message });
      this.#tell("refused", entry);
    }
    this.#tell("change");
  }

  #tell(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

export const outbox = new Outbox();
