// Keeps the page current. Each tab asks for the store's version in short requests and holds no connection open, so
// any number of tabs fit into the six connections that a browser allows a host.

import { debounce, ignoreLostRequest, need, on, parse } from "./dom.js";
import { morph } from "./morph.js";

const VISIBLE_POLL_MS = 500;
const HIDDEN_POLL_MS = 5000;
const TYPING_PAUSE_MS = 150;

const main = need("main", HTMLElement);
let refreshed = Date.now();
let latest = new AbortController();

/** Starts live updates, and makes filters apply as they are changed. */
export function startLive() {
  if (main.dataset.stale === "0") return;
  void pollForever();
  const applySoon = debounce(TYPING_PAUSE_MS, applyFilters);
  on("input", "form[data-instant]", applySoon);
  on("submit", "form[data-instant]", (_, event) => {
    event.preventDefault();
    applyFilters();
  });
}

async function pollForever() {
  while (main.dataset.stale !== "0") {
    showConnection(await poll().catch(() => "Offline"));
    await pause();
  }
  showConnection("");
}

/** Refreshes the page if it is out of date, and returns the state of the connection. */
async function poll() {
  const asked = Date.now();
  const response = await fetch("/api/version");
  if (!response.ok) return response.status === 401 ? "Signed out" : "Offline";
  /** @type {{version: string}} */
  const { version } = await response.json();
  // A hidden tab needs only its title and icon, which do not change with time alone.
  const stale = !document.hidden && asked - refreshed >= Number(main.dataset.stale);
  if (stale || version !== main.dataset.version) await refresh().catch(ignoreLostRequest);
  return "Live";
}

/** Waits until the next poll is due, or the tab is shown or hidden. */
async function pause() {
  const over = new AbortController();
  await new Promise((resume) => {
    setTimeout(resume, document.hidden ? HIDDEN_POLL_MS : VISIBLE_POLL_MS);
    document.addEventListener("visibilitychange", resume, { signal: over.signal });
  });
  over.abort();
}

/** @param {string} state */
function showConnection(state) {
  const badge = need("#connection", HTMLElement);
  if (badge.textContent === state) return;
  badge.textContent = state;
  badge.hidden = state === "";
  badge.className = `swatch ${state === "Live" ? "passed" : "failed"}`;
  badge.title = state === "Live" ? "This page updates by itself" : "Run buildtrim serve, and open the address it prints";
}

/** Loads the page again and updates it in place. A later refresh cancels an earlier one. */
async function refresh() {
  latest.abort();
  latest = new AbortController();
  refreshed = Date.now();
  const response = await fetch(location.href, { headers: { "Buildtrim-Refresh": "1" }, signal: latest.signal });
  if (response.status >= 500) return; // the next poll tries again
  const fresh = await parse(response);
  document.title = fresh.title;
  morph(need("link[rel=icon]", Element), need("link[rel=icon]", Element, fresh));
  morph(main, need("main", Element, fresh));
  document.dispatchEvent(new Event("refreshed"));
}

function applyFilters() {
  const form = need("form[data-instant]", HTMLFormElement);
  const url = new URL(form.action);
  for (const [name, value] of new FormData(form)) {
    if (value !== "") url.searchParams.set(name, String(value));
  }
  history.replaceState(null, "", url);
  refresh().catch(ignoreLostRequest);
}
