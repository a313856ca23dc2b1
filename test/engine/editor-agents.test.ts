import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { RunFinder } from '../../src/engine/runs/run-finder';
import { fixtureIn, put } from '../support/agent-homes';
import { scratch } from '../support/files';
import { OpenCodeDatabase } from '../support/opencode-database';

const FOLDER = '/work/greenhouse';

async function runsIn(home, folder) {
  const finder = new RunFinder({ home, env: {}, platform: 'linux' });
  const { runs } = await finder.list({ folders: [folder], runFolders: [], limit: 20 });
  return runs.map(({ agent, title }) => `${agent}: ${title}`).sort();
}

test("the runs of the editor's own agents, Qwen Code and OpenCode are found for their folder alone", async () => {
  const home = scratch();
  const copy = (path, fixture) => put(join(home, path), fixtureIn(FOLDER, fixture));
  const user = '.config/Code/User';
  for (const id of ['saoudrizwan.claude-dev', 'rooveterinaryinc.roo-cline', 'kilocode.kilo-code'])
    for (const name of ['api_conversation_history.json', 'ui_messages.json'])
      copy(`${user}/globalStorage/${id}/tasks/1/${name}`, `cline/${name}`);
  copy('.cline/data/sessions/s1/s1.messages.json', 'cline-session/s1.messages.json');
  put(join(home, '.cline/data/sessions/s1/s1.json'), JSON.stringify({ cwd: FOLDER }));
  copy('.cursor/projects/work-greenhouse/agent-transcripts/a/a.jsonl', 'cursor/transcript.jsonl');
  copy('.qwen/projects/-work-greenhouse/chats/s1.jsonl', 'qwen-code/chat.jsonl');
  const storage = `${user}/workspaceStorage/0f`;
  put(
    join(home, storage, 'workspace.json'),
    JSON.stringify({ folder: pathToFileURL(FOLDER, { windows: false }).href }),
  );
  copy(`${storage}/GitHub.copilot-chat/debug-logs/s1/main.jsonl`, 'copilot-debug-log/main.jsonl');
  // The same session, which the debug log stands for.
  copy(`${storage}/chatSessions/s1.json`, 'copilot-chat/export.json');
  const database = new OpenCodeDatabase(join(home, '.local/share/opencode/opencode.db'));
  database.session('ses_a', FOLDER, 'Beds').turn('ses_a', 'Count.', 900);
  database.session('ses_b', FOLDER, 'Sub-agent', 'ses_a').turn('ses_b', 'Count.', 300).close();

  const task = 'Water the beds.';
  expect(await runsIn(home, FOLDER)).toEqual([
    `Cline: ${task}`,
    `Cline: ${task}`,
    `Copilot Chat debug log: ${task}`,
    `Cursor: ${task}`,
    `Kilo Code: ${task}`,
    'OpenCode: Beds',
    `Qwen Code: ${task}`,
    `Roo Code: ${task}`,
  ]);
  expect(await runsIn(home, '/work/shed')).toEqual([]);
});
