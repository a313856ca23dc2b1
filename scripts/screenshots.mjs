// Usage: npx tsx scripts/screenshots.mjs
// Takes the pictures in media/screenshots from a real editor. It needs what the editor tests need, and pngquant.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { EXAMPLE, startEditor } from '../test/editor/support/editor';
import { claudeFile, put } from '../test/support/agent-homes';
import { monthOfRuns } from './example/month';
import { install } from '../test/editor/support/install';

const FOLDER = 'media/screenshots';

const INSTRUCTIONS = `# Tallyhouse (a made-up project)

Read @docs/money.md before you change how amounts are stored.
The release steps are in @docs/releasing.md.

## Layout

Billing lives in src/billing, with one module for each kind of charge.
Reports only read the ledger, through the queries in src/ledger.
Code in src/payments is being audited, so ask before you change it.

## Testing

Always use pnpm to install packages.
Run the tests of the module that you changed, not the whole suite.
A fixed fault gets a test with the right amount in it.

## Tooling

Always use yarn to install packages.
`;

async function save(editor, name, clip) {
  // Away from anything that has a hover.
  await editor.page.mouse.move(200, 12);
  await editor.settled();
  await editor.page.waitForTimeout(1000);
  const input = await editor.page.screenshot({ clip });
  execFileSync('pngquant', ['--force', '--nofs', '--output', `${FOLDER}/${name}.png`, '128', '-'], { input });
}

mkdirSync(FOLDER, { recursive: true });
install();
const editor = await startEditor({
  files: {
    'CLAUDE.md': INSTRUCTIONS,
    'docs/money.md': 'Amounts are whole cents. Round half to even, once.\n',
  },
  settings: { 'breadcrumbs.enabled': false, 'editor.minimap.enabled': false },
  viewport: { width: 1440, height: 900 },
});
try {
  const inspector = await editor.inspectFromExplorer(EXAMPLE);
  const { width } = await inspector.locator('.plot').boundingBox();
  await inspector.locator('.plot').click({ position: { x: width * 0.6, y: 4 } });
  await inspector.getByRole('tab', { name: 'Findings' }).click();
  await save(editor, 'inspector');
  await inspector.locator('.plot').press('End');
  await inspector.getByRole('tab', { name: 'Rules' }).click();
  await save(editor, 'rules', await inspector.locator('.inspector').boundingBox());
  await inspector.getByRole('tab', { name: 'What if' }).click();
  await inspector.getByRole('checkbox', { name: 'Compact', exact: true }).click();
  await save(editor, 'what-if', await inspector.locator('.inspector').boundingBox());
  await editor.closeAll();
  for (const [id, records] of monthOfRuns(editor.workspace, Date.now()))
    put(claudeFile(editor.home, editor.workspace, id), records);
  await editor.command('Context Profiler: Profile My Runs');
  const profile = await editor.webview('profile');
  await profile.getByRole('button', { name: 'Cancel' }).waitFor({ state: 'detached' });
  await profile.locator('.cell').first().waitFor();
  await save(editor, 'profile', await editor.page.locator('.part.editor').boundingBox());
  await editor.closeAll();
  rmSync(join(editor.home, '.claude'), { recursive: true });
  await editor.page.setViewportSize({ width: 1100, height: 700 });
  await editor.open('CLAUDE.md');
  await editor.command('View: Focus Problems');
  await editor.page.locator('.markers-panel .marker-message', { hasText: 'contradicts' }).first().waitFor();
  await save(editor, 'prompt');
} finally {
  await editor.close();
}
