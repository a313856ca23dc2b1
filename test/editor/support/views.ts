import { until } from './until';

// What a person does in a webview or an exported page. A page keeps its old answers in view until the new ones
// come, so each of these waits for the page before it acts, and again afterwards.

/** An answer may lead to the next question a frame later. It is text, since tsx would add helpers that the page lacks. */
const WAIT_FOR_REST = `(async () => {
  for (let restingFrames = 0; restingFrames < 3; ) {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const isBusy = document.querySelector('[aria-busy=true], progress, vscode-progress-ring');
    restingFrames = isBusy ? 0 : restingFrames + 1;
  }
})()`;

/** Gives `view` once it has drawn the answers to all that it has asked. */
export async function settled(view) {
  await view.evaluate(WAIT_FOR_REST);
  return view;
}

/** Not for a click that hides the view. */
export async function click(view, target, options = {}) {
  await settled(view);
  await target.click(options);
  await settled(view);
}

export const press = (view, name) =>
  click(view, view.getByRole('button', { name, exact: typeof name === 'string' }).first());

export const openTab = (view, name) => click(view, view.getByRole('tab', { name }));

export async function choose(view, label, option) {
  await click(view, view.getByRole('combobox', { name: label }));
  await click(view, view.getByRole('option', { name: option }));
}

export async function pressKey(view, target, key) {
  await settled(view);
  await target.press(key);
  await settled(view);
}

export async function resizing(view, change) {
  const size = '`${innerWidth} ${innerHeight}`';
  const before = await (await settled(view)).evaluate(size);
  await change();
  await until('a new size', async () => (await view.evaluate(size)) !== before);
  await settled(view);
}

/** Holds back the editor's messages to `view` while `act` runs, as a busy engine would. */
export async function withLateAnswers(view, act) {
  await settled(view);
  await view.evaluate(() => {
    const held = [];
    const hold = (event) => {
      event.stopImmediatePropagation();
      held.push(event.data);
    };
    addEventListener('message', hold, true);
    window.release = () => {
      removeEventListener('message', hold, true);
      for (const data of held) dispatchEvent(new MessageEvent('message', { data }));
    };
  });
  await act().finally(() => view.evaluate(() => window.release()));
  await settled(view);
}
