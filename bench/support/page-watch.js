// Runs in every frame of the editor, ahead of its own scripts. It notes times by the machine's clock, which all
// frames and the benchmark share.
(() => {
  const SIGHTS = {
    page: 'main',
    progress: '.state [role=status]',
    picture: '.map-chart',
    failure: '[role=alert]',
  };
  const afterPaint = () =>
    new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(Date.now()))));
  const waiting = new Set();
  const bench = (window.bench = { seenMs: {}, messages: [], clickMs: 0 });
  const noteMessage = ({ data }) => bench.messages.push(data);
  const noteClick = () => (bench.clickMs = Date.now());

  /** The time of the first painted frame in which `test` holds. */
  bench.when = (test) => new Promise((resolve) => waiting.add({ test, resolve })).then(afterPaint);

  for (const [name, selector] of Object.entries(SIGHTS))
    void bench.when(() => document.querySelector(selector)).then((timeMs) => (bench.seenMs[name] = timeMs));

  new MutationObserver(() => {
    // The editor writes a webview's document anew, which drops its listeners.
    if (window !== top) window.addEventListener('message', noteMessage);
    window.addEventListener('mouseup', noteClick, true);
    for (const wait of waiting) if (wait.test() && waiting.delete(wait)) wait.resolve();
  }).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
})();
