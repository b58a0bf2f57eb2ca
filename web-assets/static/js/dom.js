// Small helpers for the DOM and for requests.

/**
 * Returns the element that the page is known to hold.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function need(selector, type, root = document) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * Listens for events on the elements that match a selector, now or after a live update.
 * @template {keyof DocumentEventMap} K
 * @param {K} type
 * @param {string} selector
 * @param {(element: HTMLElement, event: DocumentEventMap[K]) => void} listener
 */
export function on(type, selector, listener) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element instanceof HTMLElement) listener(element, event);
  });
}

/**
 * Parses a response as a page.
 * @param {Response} response
 */
export async function parse(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/**
 * Returns a function that runs the action once calls to it have paused.
 * @param {number} milliseconds
 * @param {() => void} action
 */
export function debounce(milliseconds, action) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

/**
 * Swallows the failure of a request that was cancelled or could not be sent. The header reports a lost server.
 * @param {unknown} error
 */
export function ignoreLostRequest(error) {
  if (!(error instanceof TypeError || error instanceof DOMException)) throw error;
}
