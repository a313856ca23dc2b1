import { expect, onTestFinished, test } from 'vitest';
import { startByScript } from './support/editor';

test('npm start shows the example in the inspector and the panel, without a click', async () => {
  const editor = await startByScript();
  onTestFinished(() => editor.close());
  for (const view of [await editor.inspector(), await editor.panel()])
    await expect.poll(() => view.locator('main').innerText()).toContain('a made-up example');
  await editor.screenshot('start');
});
