/**
 * A control such as Reset removes itself. The keyboard's focus then goes to the nearest part of the
 * page that is left around it, and not back to the top.
 */
export function keepFocusIn(root: HTMLElement): void {
  let focusedPath: HTMLElement[] = [];
  root.addEventListener('focusin', (event) => {
    focusedPath = event.composedPath().filter((target) => target instanceof HTMLElement);
  });
  new MutationObserver(() => {
    const isLost = focusedPath[0]?.isConnected === false && document.activeElement === document.body;
    const nearest = isLost && document.hasFocus() && focusedPath.find(({ isConnected }) => isConnected);
    if (!nearest) return;
    if (nearest.tabIndex < 0) nearest.tabIndex = -1;
    nearest.focus({ preventScroll: true });
  }).observe(root, { childList: true, subtree: true });
}
