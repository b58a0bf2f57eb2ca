// Steps through the lines of a log that hold a text. The server finds them a batch at a time.

const BATCH = 1000;

export class LogSearch {
  /** @type {number[]} */
  #matches = [];
  #index = -1;
  /** Whether the log has been searched to its end. */
  #complete = false;
  /** The line at which the search goes on. */
  #next = 1;
  #cancelled = new AbortController();
  /** @type {Promise<unknown>} */
  #turn = Promise.resolve();
  #url;

  /**
   * @param {string} build
   * @param {string} text
   */
  constructor(build, text) {
    this.text = text;
    this.#url = `/api/builds/${build}/search?${new URLSearchParams({ q: text, count: String(BATCH) })}`;
  }

  /** Where the reader is among the matches: "3 of 57". */
  get status() {
    if (this.#matches.length === 0) return "No matches";
    const found = this.#matches.length.toLocaleString("en") + (this.#complete ? "" : "+");
    return `${(this.#index + 1).toLocaleString("en")} of ${found}`;
  }

  /** Stops the server's work on this search. */
  cancel() {
    this.#cancelled.abort();
  }

  /**
   * Returns the line of the next or previous match, going round at the ends. Steps wait for one another.
   * @param {number} direction 1 or -1
   * @returns {Promise<number | undefined>}
   */
  step(direction) {
    const line = this.#turn.then(() => this.#step(direction));
    this.#turn = line.catch(() => {});
    return line;
  }

  /** @param {number} direction */
  async #step(direction) {
    // Past the last match, look again even if the search was complete: a running build's log grows.
    if (this.#matches.length === 0 || this.#index + direction === this.#matches.length) await this.#findMore();
    const count = this.#matches.length;
    if (count > 0) this.#index = (this.#index + direction + count) % count;
    return this.#matches[this.#index];
  }

  async #findMore() {
    const response = await fetch(`${this.#url}&from=${this.#next}`, { signal: this.#cancelled.signal });
    if (!response.ok) throw new DOMException(response.statusText, "NotFoundError");
    /** @type {{lines: {number: number}[], total_lines: number}} */
    const found = await response.json();
    this.#matches.push(...found.lines.map((line) => line.number));
    this.#complete = found.lines.length < BATCH;
    this.#next = Math.max((this.#matches.at(-1) ?? 0) + 1, this.#complete ? found.total_lines : 0);
  }
}
