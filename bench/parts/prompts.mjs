import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { put } from '../../test/support/agent-homes';
import { FILES, IMPORTED, IMPORTERS, workspace } from '../inputs/prompts.mjs';
import { CLI, medianMs, timeNode, withEngine } from '../support/measure.mjs';
import { IN_STEP, mb, ms, printTable, times, within } from '../support/tables.mjs';

export const title = 'Prompt files';

const EDITS = 15;
const TEXTS = { ...FILES, ...IMPORTERS };

/** From the request to its answer, as the extension host sees it. */
function timeTyping(folder, name, home) {
  const file = join(folder, name);
  return withEngine('prompts', home, async (engine) => {
    const check = async (edit) => {
      const open = [{ file, text: TEXTS[name].replace('aisle 90', `aisle 90${'x'.repeat(edit)}`) }];
      const { views } = await engine.request('checkPrompts', {
        folder,
        open,
        isWorkspace: true,
        isTyping: true,
        choices: { startUp: {} },
      });
      if (views.length === 0) throw new Error(`${name} was not checked.`);
    };
    await check(EDITS);
    return medianMs(EDITS, check);
  });
}

function folderWith(name, root) {
  const folder = mkdtempSync(join(root, 'typing-'));
  put(join(folder, name), TEXTS[name]);
  put(join(folder, 'CLAUDE.md'), name === 'AGENTS.md' ? '@AGENTS.md' : '');
  return folder;
}

export async function run(scratch) {
  const { home, root } = scratch;
  const [node] = timeNode([['-e', '0']], { home, rounds: 9 });
  const folders = [10_000, 100_000].map((fileCount) => scratch.input(workspace, fileCount, ''));
  const row = (name, timeMs) => [name, ms(timeMs), times(timeMs / node.ms)];
  const edits = [];
  for (const name of Object.keys(FILES))
    edits.push(row(`\`${name}\``, await timeTyping(folderWith(name, root), name, home)));
  edits.push(row('`AGENTS.md`, among 100,000 files', await timeTyping(folders[1], 'AGENTS.md', home)));
  for (const [name, text] of Object.entries(IMPORTERS)) {
    for (const [where, folder] of [
      ['', folderWith(name, root)],
      [', among 100,000 files', folders[1]],
    ]) {
      const files = Object.entries({ ...IMPORTED, [name]: text }).map(([path, own]) =>
        put(join(folder, path), own),
      );
      edits.push(row(`\`${name}\` with five imports${where}`, await timeTyping(folder, name, home)));
      for (const file of files) rmSync(file);
    }
  }
  printTable(['An edit of 100 KB', 'Time to its diagnostics', 'To `node -e 0`'], edits);

  const [small, large] = folders.map((cwd) => timeNode([[CLI, 'lint']], { home, cwd, rounds: 3 })[0]);
  const growth = [large.ms / small.ms, large.megabytes / small.megabytes].map((ratio) =>
    within(IN_STEP, ratio, times),
  );
  printTable(
    ['Work', 'Time', 'To `node -e 0`', 'To a tenth of it', 'Peak', 'Peak to a tenth'],
    [[...row('`lint` in a workspace of 100,000 files', large.ms), growth[0], mb(large.megabytes), growth[1]]],
  );
}
