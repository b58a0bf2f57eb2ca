// Keyboard shortcuts. An element with data-key="x" is clicked, or focused if it takes text, when x is pressed.

import { on } from "./dom.js";

const TEXT_FIELD = "select, input:not([type=checkbox], [type=range])";

/** Starts listening for shortcuts. */
export function startKeys() {
  on("keydown", "*", (target, event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches(TEXT_FIELD)) {
      if (event.key === "Escape") target.blur();
    } else if (press(event.key, target)) {
      event.preventDefault();
    }
  });
}

/**
 * Acts on a key, and says whether it was a shortcut.
 * @param {string} key
 * @param {HTMLElement} focused
 */
function press(key, focused) {
  if (key === "j" || key === "k") return step(document.querySelectorAll("[data-row]"), key === "j" ? 1 : -1);
  if (key === "ArrowRight" || key === "ArrowLeft") {
    return step(focused.closest(".columns")?.children ?? [], key === "ArrowRight" ? 1 : -1);
  }
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (control instanceof HTMLInputElement && control.matches(TEXT_FIELD)) {
    control.focus();
    control.select();
  } else if (control instanceof HTMLElement) {
    control.click();
  }
  return control !== null;
}

/**
 * Moves the focus along a list, or into it. It says whether there was anywhere to go.
 * @param {Iterable<Element>} list
 * @param {1 | -1} direction
 */
function step(list, direction) {
  const items = [...list];
  const next = items[Math.max(items.findIndex((item) => item === document.activeElement) + direction, 0)];
  if (next instanceof HTMLElement) next.focus();
  return next !== undefined;
}
