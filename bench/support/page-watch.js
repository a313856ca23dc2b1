// Put ahead of the installed pages' own scripts. Its times are by the machine's clock, which the benchmark shares.
{
  const SIGHTS = { progress: '.state [role=status]', picture: '.map-chart' };
  const afterPaint = () =>
    new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(Date.now()))));
  const waiting = new Set();
  const bench = (window.bench = { seenMs: { page: Date.now() }, messages: [] });

  /** The time of the first painted frame in which `test` holds. */
  bench.when = (test) => new Promise((resolve) => waiting.add({ test, resolve })).then(afterPaint);

  for (const [name, selector] of Object.entries(SIGHTS))
    void bench.when(() => document.querySelector(selector)).then((timeMs) => (bench.seenMs[name] = timeMs));

  // From outside, the click could come after the read has ended.
  bench.cancelMs = bench
    .when(() => document.querySelector(SIGHTS.progress)?.textContent.includes('to-cancel'))
    .then(async (startMs) => {
      const shown = bench.when(() =>
        document.querySelector('[role=alert]')?.textContent.includes('cancelled'),
      );
      document.querySelector('.state vscode-button').click();
      return (await shown) - startMs;
    });

  window.addEventListener('message', ({ data }) => bench.messages.push(data));
  new MutationObserver(() => {
    for (const wait of waiting) if (wait.test() && waiting.delete(wait)) wait.resolve();
  }).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
}
