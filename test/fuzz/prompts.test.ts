import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { ServedPrompts } from '../../src/engine/prompts/served-prompts';
import { scratch } from '../support/files';
import { project } from '../support/prompts';
import { allowRefusal, exercise } from './exercise';
import { checkValues, editLists, failuresOf, INHERITED_NAMES, mutated, mutatedText, RUNS } from './mutate';
import { PROMPT_SAMPLES, textOf } from './prompt-samples';

const SYNTAX = ['\n', '---\n', '"', '`', '{{', '%}', '${', '[', '{', '*', '\\', '@', '#', '&a *a', '[]', '0'];
const INSERTIONS = [...SYNTAX, ...INHERITED_NAMES];

afterEach(() => vi.unstubAllEnvs());

/** What the editor asks for when the file is opened. */
async function check(folder, file, choice) {
  const served = new ServedPrompts();
  const request = { folder, open: [{ file }], isWorkspace: true, isTrusted: false, choices: { startUp: {} } };
  checkValues('the check', await served.check(request));
  checkValues('the view', await served.open(file));
  await exercise(served.profileOf(file), choice);
}

test.each(Object.entries(PROMPT_SAMPLES))(
  '%s, mutated, is checked or refused in words',
  { timeout: 60_000 + RUNS * 1000 },
  async (name, content) => {
    const home = scratch();
    for (const variable of ['HOME', 'USERPROFILE', 'CODEX_HOME', 'CLAUDE_CONFIG_DIR'])
      vi.stubEnv(variable, home);
    const { root } = project(PROMPT_SAMPLES);
    const file = join(root, name);
    const failures = await failuresOf(editLists(name, Math.ceil(RUNS / 2)), async (edits) => {
      const [[, , choice]] = edits;
      const isAsText = typeof content === 'string' || choice % 4 === 0;
      writeFileSync(
        file,
        isAsText ? mutatedText(textOf(content), edits, INSERTIONS) : textOf(mutated(content, edits)),
      );
      await check(root, file, choice).catch(allowRefusal);
    });
    expect(failures).toEqual([]);
    expect([Object.keys(Object.prototype), Object.keys(Object)]).toEqual([[], []]);
  },
);
