// Times a slider of the What if tab in a real VS Code, from the input event to the frame that shows its
// answer, on a made-up run of 500 calls. Run it with `npx tsx bench/what-if.mjs`.
import { startEditor } from '../test/editor/support/editor';
import { install } from '../test/editor/support/install';
import { ClaudeSession, filler } from '../test/support/claude-session';

const CALLS = 500;
const MOVES = 40;
const BUDGET_MS = 100;

function madeUpRun() {
  const session = new ClaudeSession().user('Sort the depot shelves by weight.');
  for (let call = 1; call < CALLS; call++)
    session.tool(
      call % 3 ? 'Bash' : 'Read',
      { command: `./stock ${call}` },
      filler(5 + ((call * 37) % 60), `crate ${call}`),
    );
  return session.reply().records;
}

/** Runs in the page. It is text, since tsx would add helpers to a function that the page lacks. */
const moveScript = (value) => `new Promise((resolve) => {
  const input = document.querySelector('input[aria-label="Trigger"]');
  const startMs = performance.now();
  const observer = new MutationObserver(() => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - startMs)));
  });
  observer.observe(document.querySelector('.outcome-parts'), { subtree: true, characterData: true, childList: true });
  input.value = ${value};
  input.dispatchEvent(new Event('input', { bubbles: true }));
})`;

async function main() {
  install();
  const editor = await startEditor({ files: { 'run.jsonl': madeUpRun() } });
  try {
    await editor.open('run.jsonl');
    await editor.command('Context Profiler: Inspect Trace');
    const inspector = await editor.inspector();
    await inspector.getByRole('tab', { name: 'What if' }).click();
    await inspector.getByRole('checkbox', { name: 'Clear old tool results' }).click();
    await inspector.getByRole('slider', { name: 'Clear at least' }).fill('10000');
    const timesMs = [];
    for (let move = 0; move <= MOVES; move++)
      timesMs.push(await inspector.evaluate(moveScript(50_000 + move * 6000)));
    // The first move may see the answer to the change before it.
    const sortedMs = timesMs.slice(1).sort((a, b) => a - b);
    for (const [name, share] of Object.entries({ median: 0.5, '95th percentile': 0.95, slowest: 1 })) {
      const ms = sortedMs[Math.ceil(share * MOVES) - 1] ?? NaN;
      console.log(`${name}: ${ms.toFixed(0)} ms, ${(ms / BUDGET_MS).toFixed(2)} of the budget`);
    }
  } finally {
    await editor.close();
  }
}

await main();
