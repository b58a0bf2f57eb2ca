// Every page works without this script. It adds live updates, shortcuts, copying and a scrolling log.

import { on } from "./dom.js";
import { startKeys } from "./keys.js";
import { startLive } from "./live.js";
import { LogViewer } from "./log.js";

const COPIED_MS = 1200;

startLive();
startKeys();

const log = document.getElementById("log");
if (log) new LogViewer(log);

on("click", "[data-copy]", async (button) => {
  await navigator.clipboard.writeText(button.dataset.copy ?? "");
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), COPIED_MS);
});
