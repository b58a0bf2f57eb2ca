// The log viewer's controls: links to lines, next problem, search, the ruler, and following a running build.

import { debounce, ignoreLostRequest, need, on } from "./dom.js";
import { LogSearch } from "./log-search.js";
import { LogWindow, numberOf } from "./log-window.js";

/** Room above a line that was asked for, so that what led to it shows. */
const LEAD_PX = 76;
const TYPING_PAUSE_MS = 250;
const WRAP_KEY = "buildtrim-wrap";

export class LogViewer {
  #root;
  #build;
  #window;
  #scroller = need("#log-scroller", HTMLElement);
  #position = need("#log-position", HTMLInputElement);
  #searchField = need("#log-search [name=q]", HTMLInputElement);
  #searchStatus = need("#log-search output", HTMLElement);
  /** @type {LogSearch | undefined} */
  #search;
  /** The selected lines. Shift-click moves `to`. */
  #selection = { from: 0, to: 0 };
  #following = false;
  #wasRunning;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#build = root.dataset.build ?? "";
    this.#wasRunning = this.#running;
    this.#window = new LogWindow(this.#scroller, this.#build);
    this.#window.query = this.#searchField.value;
    this.#window.onchange = () => this.#update();
    this.#rememberWrap();
    this.#listenToNavigation();
    this.#listenToSearch();
    this.#scroller.addEventListener("scroll", () => this.#scrolled());
    document.addEventListener("refreshed", () => run(this.#catchUp()));
    window.addEventListener("hashchange", () => run(this.#open()));
    run(this.#open());
  }

  get #running() {
    return "running" in this.#root.dataset;
  }

  /** Goes where the address says (#L12, #L12-L20, ?from=), else to the line that the server chose, else to the end. */
  async #open() {
    const address = new URL(location.href);
    const [, from, to = from] = /^#L(\d+)(?:-L?(\d+))?$/i.exec(address.hash) ?? [];
    const chosen = numberOf(this.#scroller.querySelector(".selected"));
    if (from) {
      await this.#select(Number(from), Number(to));
    } else if (address.searchParams.has("line") || address.searchParams.has("q")) {
      await this.#select(chosen);
    } else if (chosen && !this.#running) {
      this.#selection = { from: chosen, to: chosen };
      await this.#window.show(chosen, LEAD_PX);
    } else if (!address.searchParams.has("from")) {
      await this.#toEnd();
    }
  }

  #rememberWrap() {
    const box = need("#log-wrap input", HTMLInputElement);
    box.checked = localStorage.getItem(WRAP_KEY) !== "false";
    let top = 0;
    // The lines have already moved when the box reports its change.
    this.#scroller.addEventListener("scroll", () => (top = this.#window.top));
    box.addEventListener("change", () => {
      localStorage.setItem(WRAP_KEY, String(box.checked));
      run(this.#following ? this.#toEnd() : this.#window.show(top || 1, 0));
    });
  }

  #listenToNavigation() {
    onPlainClick("[data-line]", (link) => this.#select(Number(link.dataset.line)));
    onPlainClick("[data-stop]", (link) => this.#select(this.#nextStop(Number(link.dataset.stop))));
    onPlainClick("[data-edge]", (link) => {
      this.#reveal();
      return link.dataset.edge === "end" ? this.#toEnd() : this.#scrollTo(1);
    });
    onPlainClick(".line > a", async (link, event) => {
      const line = numberOf(link.parentElement);
      this.#mark((event.shiftKey && this.#selection.from) || line, line);
    });
    on("submit", "#log-goto", (form, event) => {
      event.preventDefault();
      const line = Number(need("input", HTMLInputElement, form).value.replace(/\D/g, ""));
      this.#scroller.focus({ preventScroll: true });
      run(this.#select(Math.min(Math.max(line, 1), this.#total)));
    });
    this.#position.addEventListener("input", () => {
      const line = this.#position.valueAsNumber;
      run(line >= this.#total ? this.#toEnd() : this.#scrollTo(line));
    });
  }

  #listenToSearch() {
    const searchSoon = debounce(TYPING_PAUSE_MS, () => {
      if (this.#searchField.value !== this.#search?.text) run(this.#find(1));
    });
    this.#searchField.addEventListener("input", searchSoon);
    this.#searchField.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      run(this.#find(event.shiftKey ? -1 : 1));
    });
    on("submit", "#log-search", (_, event) => {
      event.preventDefault();
      run(this.#find(event.submitter?.getAttribute("name") === "back" ? -1 : 1));
    });
  }

  get #total() {
    return Math.max(Number(this.#root.dataset.total), this.#window.total);
  }

  /**
   * Goes to the first match of a new text, or along the matches of the last one.
   * @param {number} direction
   */
  async #find(direction) {
    const text = this.#searchField.value;
    if (text !== this.#search?.text) {
      this.#search?.cancel();
      this.#search = new LogSearch(this.#build, text);
      this.#searchStatus.textContent = text && "Searching…";
      direction = 1;
    }
    const search = this.#search;
    const line = text ? await search.step(direction) : undefined;
    this.#window.query = text;
    this.#searchStatus.textContent = text && search.status;
    if (line) await this.#select(line, line, true);
    else await this.#window.reload();
  }

  /**
   * Returns the problem's line after or before the selected one, going round at the ends.
   * @param {number} direction
   */
  #nextStop(direction) {
    const stops = (this.#root.dataset.stops ?? "").split(" ").map(Number);
    if (direction < 0) stops.reverse();
    return stops.find((line) => (line - this.#selection.from) * direction > 0) ?? stops[0];
  }

  /**
   * Selects lines and brings them into sight.
   * @param {number} from
   * @param {number} [to]
   * @param {boolean} [reload]
   */
  async #select(from, to = from, reload = false) {
    this.#mark(from, to);
    this.#reveal();
    await this.#window.show(Math.min(from, to), LEAD_PX, reload);
  }

  /**
   * Selects lines, and makes the page's address a link to them.
   * @param {number} from
   * @param {number} to
   */
  #mark(from, to) {
    this.#following = false;
    this.#selection = { from, to };
    const first = Math.min(from, to);
    const range = from === to ? "" : `-L${Math.max(from, to)}`;
    if (first > 0) history.replaceState(null, "", `?line=${first}#L${first}${range}`);
    this.#update();
  }

  #reveal() {
    this.#root.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} line */
  async #scrollTo(line) {
    this.#following = false;
    await this.#window.show(line, 0);
  }

  async #toEnd() {
    this.#following = true;
    await this.#window.showEnd();
  }

  #scrolled() {
    this.#following = this.#window.atEnd;
    this.#update();
  }

  /** Takes in what a running build has written, and the problems found in it once it has ended. */
  async #catchUp() {
    if (!this.#wasRunning) return;
    const following = this.#following;
    this.#wasRunning = this.#running;
    this.#update();
    if (!this.#running) await this.#window.reload();
    if (following) await this.#toEnd();
  }

  #update() {
    const { from, to } = this.#selection;
    for (const line of this.#window.lines) {
      line.classList.toggle("selected", (numberOf(line) - from) * (numberOf(line) - to) <= 0);
    }
    this.#root.classList.toggle("following", this.#following && this.#running);
    if (!this.#position.matches(":active")) {
      this.#position.valueAsNumber = this.#window.atEnd ? this.#total : this.#window.top;
    }
    run(this.#window.extend(this.#following ? 0 : this.#total));
  }
}

/** @param {Promise<unknown>} task */
function run(task) {
  task.catch(ignoreLostRequest);
}

/**
 * Takes over clicks on links, but for those that ask for a new tab.
 * @param {string} selector
 * @param {(link: HTMLElement, event: MouseEvent) => Promise<void>} action
 */
function onPlainClick(selector, action) {
  on("click", selector, (link, event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    run(action(link, event));
  });
}
