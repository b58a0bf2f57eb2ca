// Updates a page in place, so that focus, selection, scroll positions and open dialogs survive.

/**
 * Makes a node the same as a fresh one, which it takes apart. Elements marked data-keep stay as they are.
 * @param {Node} node
 * @param {Node} fresh
 */
export function morph(node, fresh) {
  if (!(node instanceof Element && fresh instanceof Element)) {
    if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
  } else if (!node.hasAttribute("data-keep") && !node.isEqualNode(fresh)) {
    morphAttributes(node, fresh);
    morphChildren(node, fresh);
  }
}

/**
 * @param {Element} element
 * @param {Element} fresh
 */
function morphAttributes(element, fresh) {
  for (const name of new Set([...element.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === element.getAttribute(name)) continue; // the reader opens and closes details
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

/**
 * Pairs children by id, and those without one by their order.
 * @param {Element} parent
 * @param {Element} fresh
 */
function morphChildren(parent, fresh) {
  const spare = Map.groupBy(parent.childNodes, identity);
  const children = [...fresh.childNodes].map((child) => {
    const old = spare.get(identity(child))?.shift();
    if (old) morph(old, child);
    return old ?? child;
  });
  for (const old of [...spare.values()].flat()) old.remove();
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

/** @param {Node} node */
function identity(node) {
  return node instanceof Element ? `${node.nodeName}#${node.getAttribute("id")}` : node.nodeName;
}
