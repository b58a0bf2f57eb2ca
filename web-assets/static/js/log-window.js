// A window of lines that slides over a log of any length as the reader scrolls.

import { need, parse } from "./dom.js";

const CHUNK_LINES = 300;
const MAX_LINES = 1500;
/** How close to an end of the window the reader gets before it grows. */
const MARGIN_PX = 1200;

/** @param {Element | null | undefined} line */
export function numberOf(line) {
  return Number(line?.id.slice(1) ?? 0);
}

export class LogWindow {
  /** The text that the server marks in the lines it sends. */
  query = "";
  /** Called when lines have been added or replaced. */
  onchange = () => {};

  #scroller;
  #lines;
  #url;
  /** @type {AbortController | null} */
  #loading = null;

  /**
   * @param {HTMLElement} scroller
   * @param {string} build
   */
  constructor(scroller, build) {
    this.#scroller = scroller;
    this.#lines = need(".lines", HTMLElement, scroller);
    this.#url = `/builds/${build}/lines`;
  }

  /** The number of lines that the log had when it was last read. */
  get total() {
    return Number(this.#lines.dataset.total);
  }

  /** The number of the first line in sight. */
  get top() {
    return numberOf(this.#firstInSight());
  }

  /** Whether the log's last line is in sight. */
  get atEnd() {
    return this.#last >= this.total && this.#roomBelow < 4;
  }

  get lines() {
    return [...this.#lines.children];
  }

  get #first() {
    return numberOf(this.#lines.firstElementChild);
  }

  get #last() {
    return numberOf(this.#lines.lastElementChild);
  }

  get #roomBelow() {
    return this.#scroller.scrollHeight - this.#scroller.clientHeight - this.#scroller.scrollTop;
  }

  /**
   * Scrolls to a line, loading it if need be.
   * @param {number} number
   * @param {number} lead pixels to leave above it
   * @param {boolean} [reload] read the lines again even if they are here
   */
  async show(number, lead, reload = false) {
    this.#loading?.abort();
    if (reload || number < this.#first || number > this.#last) {
      const from = Math.max(Math.min(number, this.total) - CHUNK_LINES / 2, 1);
      this.#lines.replaceChildren(...(await this.#load(from, CHUNK_LINES, number)));
    }
    const line = document.getElementById(`L${number}`);
    this.#scroller.scrollTop = line ? line.offsetTop - lead : this.#scroller.scrollHeight;
    this.onchange();
  }

  /** Scrolls to the end of the log as it is now. */
  async showEnd() {
    const fresh = await this.#load(-CHUNK_LINES, CHUNK_LINES);
    if (numberOf(fresh[0]) > this.#last) this.#lines.replaceChildren();
    this.#append(fresh.filter((line) => numberOf(line) >= this.#last));
    this.#scroller.scrollTop = this.#scroller.scrollHeight;
    this.onchange();
  }

  /** Reads the lines again, for marks that have changed, and stays in place. */
  async reload() {
    const anchor = this.#firstInSight();
    await this.show(numberOf(anchor), (anchor?.offsetTop ?? 0) - this.#scroller.scrollTop, true);
  }

  /**
   * Loads more lines if the reader is near an end of the window.
   * @param {number} total the number of lines that the log has now
   */
  async extend(total) {
    if (this.#loading) return;
    if (this.#first > 1 && this.#scroller.scrollTop < MARGIN_PX) {
      const from = Math.max(this.#first - CHUNK_LINES, 1);
      const fresh = await this.#load(from, this.#first - from);
      this.#inPlace(() => this.#prepend(fresh));
    } else if (this.#last < total && this.#roomBelow < MARGIN_PX) {
      const fresh = await this.#load(Math.max(this.#last, 1), CHUNK_LINES);
      this.#inPlace(() => this.#append(fresh));
    }
  }

  /** @param {Element[]} fresh */
  #prepend(fresh) {
    this.#lines.prepend(...fresh);
    for (const line of this.lines.slice(MAX_LINES)) line.remove();
  }

  /** @param {Element[]} fresh lines from the last one on, which may have grown since it was read */
  #append(fresh) {
    const last = this.#lines.lastElementChild;
    if (last && last.id === fresh[0]?.id) {
      if (last.textContent === fresh[0].textContent) fresh.shift();
      else last.remove();
    }
    this.#lines.append(...fresh);
    for (const line of this.lines.slice(0, -MAX_LINES)) line.remove();
  }

  /**
   * Makes a change without moving what is in sight.
   * @param {() => void} change
   */
  #inPlace(change) {
    const anchor = this.#firstInSight();
    const lead = (anchor?.offsetTop ?? 0) - this.#scroller.scrollTop;
    change();
    if (anchor?.isConnected) this.#scroller.scrollTop = anchor.offsetTop - lead;
    this.onchange();
  }

  #firstInSight() {
    const top = this.#scroller.scrollTop;
    return /** @type {HTMLElement[]} */ (this.lines).find((line) => line.offsetTop + line.offsetHeight > top);
  }

  /**
   * Fetches lines, and cancels any earlier request.
   * @param {number} from counted from the end if it is negative
   * @param {number} count
   * @param {number} [line] a line whose match must show, however far along it is
   */
  async #load(from, count, line = 0) {
    this.#loading?.abort();
    const request = (this.#loading = new AbortController());
    try {
      const query = new URLSearchParams({ from: `${from}`, count: `${count}`, line: `${line}`, q: this.query });
      const response = await fetch(`${this.#url}?${query}`, { signal: request.signal });
      if (!response.ok) throw new DOMException(response.statusText, "NotFoundError");
      const fresh = need(".lines", HTMLElement, await parse(response));
      Object.assign(this.#lines.dataset, fresh.dataset);
      return [...fresh.children];
    } finally {
      if (this.#loading === request) this.#loading = null;
    }
  }
}
