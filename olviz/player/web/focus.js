// What a visitor is in the middle of, carried from one scene to the next.

/**
 * Note the focus and any text that is typed but not sent.
 * @param {HTMLElement} root
 * @returns {() => void} puts them back, in the successors of their controls
 */
export function remember(root) {
  const active = document.activeElement;
  const focused = active && active !== root && root.contains(active) ? nameOf(active) : null;
  const caret = active instanceof HTMLInputElement ? active.selectionStart : null;
  const drafts = [...root.querySelectorAll("input")]
    .filter((box) => box.type === "text" && !box.closest(".ol-controls .ol-setting, .ol-transport"))
    .filter((box) => box.value !== box.defaultValue)
    .map((box) => [nameOf(box), box.value]);

  /** @param {string | null} name */
  function find(name) {
    const controls = root.querySelectorAll("button, input, select, summary, [role=button]");
    return /** @type {HTMLElement | undefined} */ ([...controls].find((c) => nameOf(c) === name));
  }
  function focus() {
    const successor = find(focused);
    (successor ?? root).focus({ preventScroll: true });
    if (successor instanceof HTMLInputElement && caret !== null) {
      successor.setSelectionRange(caret, caret);
    }
    return successor;
  }
  return () => {
    for (const [name, value] of drafts) Object.assign(find(name) ?? {}, { value });
    if (!focused || active?.isConnected || focus()) return;
    // Marks exist only once they are measured, and by then the visitor may have gone elsewhere.
    requestAnimationFrame(() => setTimeout(() => document.activeElement === root && focus()));
  };
}

/** @param {Element} control */
function nameOf(control) {
  const { action = control.getAttribute("name"), index } = /** @type {HTMLElement} */ (control)
    .dataset;
  const value = control instanceof HTMLButtonElement ? control.value : "";
  return action
    ? `${control.tagName} ${action} ${index} ${value}`
    : (control.ariaLabel ?? control.textContent);
}
