import { mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ClaudeSession } from './claude-session';
import { jsonLines } from './json-lines';
import { FIXTURES } from './format-fixtures';

/** An array is written as JSON Lines. */
export function put(file, content, minutesAgo = 0) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, Array.isArray(content) ? jsonLines(content) : content);
  const time = new Date(Date.now() - minutesAgo * 60_000);
  if (minutesAgo > 0) utimesSync(file, time, time);
  return file;
}

/** A format's fixture, as if it had run in `folder`. */
export const fixtureIn = (folder, path) =>
  readFileSync(join(FIXTURES, path), 'utf8').replaceAll(
    '/work/greenhouse',
    JSON.stringify(folder).slice(1, -1),
  );

const slugOf = (folder) => folder.replace(/[^a-zA-Z0-9]/g, '-');

export const claudeFile = (home, folder, name) =>
  join(home, '.claude/projects', slugOf(folder), `${name}.jsonl`);

export const claudeRun = (folder, prompt) => new ClaudeSession({ cwd: folder }).user(prompt).reply();

export const CODEX_RUN = 'codex/rollout-main-019a0000-0000-7000-8000-000000000001.jsonl';

/** One run of each agent where the agent keeps it, the first the newest. */
export function putRunOfEachAgent(home, folder, userData = join(home, '.config')) {
  const storage = join(userData, 'Code/User/workspaceStorage/0f');
  put(
    join(storage, 'workspace.json'),
    JSON.stringify({ folder: pathToFileURL(folder, { windows: !folder.startsWith('/') }).href }),
  );
  put(join(home, '.gemini/tmp/greenhouse/.project_root'), folder);
  const runs = [
    [claudeFile(home, folder, 's1'), claudeRun(folder, 'Label the seed trays.').records],
    [join(home, '.codex/sessions/2026/11/03/rollout-a.jsonl'), fixtureIn(folder, CODEX_RUN)],
    [join(home, '.gemini/tmp/greenhouse/chats/session-a.jsonl'), fixtureIn(folder, 'gemini-cli/log.jsonl')],
    [join(storage, 'chatSessions/a.json'), fixtureIn(folder, 'copilot-chat/export.json')],
    [join(home, '.copilot/session-state/a/events.jsonl'), fixtureIn(folder, 'copilot-cli/events.jsonl')],
    [join(home, `.pi/agent/sessions/-${slugOf(folder)}--/a.jsonl`), fixtureIn(folder, 'pi/tree.jsonl')],
  ];
  return runs.map(([file, content], index) => put(file, content, 5 * 4 ** index));
}
