import { afterAll, beforeAll, expect, test } from 'vitest';
import { claudeCode, codex } from '../agents/support/agents';
import { Workplace } from '../agents/support/workplace';
import { startEditor } from './support/editor';

let editor;

beforeAll(async () => {
  editor = await startEditor();
  await editor.showPanel();
});
afterAll(() => editor?.close());

// The agents run in a network namespace, which only Linux has.
test.runIf(process.platform === 'linux').each([claudeCode, codex])(
  'the panel follows a run while $client writes it',
  async (agent) => {
    const panel = await editor.panel();
    const prompt = `Mend the till with ${agent.client}.`;
    const shown = (size) => panel.locator('main', { hasText: prompt }).getByText(size).first().waitFor();
    const place = new Workplace(agent, {}, { root: editor.workspace, home: editor.home });
    await place.converse({
      prompt,
      async replies({ turn }) {
        if (turn === 0) return { shell: 'seq 1 300', inputTokens: 31_200 };
        // The agent waits for this reply, so what the panel shows here, it shows during the run.
        await shown('31.2k');
        return { text: 'The till adds up.', inputTokens: 32_400 };
      },
    });
    await expect.poll(() => panel.locator('main').innerText()).toContain('32.4k');
    await editor.screenshot(`real-${agent.client}`);
  },
);
