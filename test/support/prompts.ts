import { execFileSync } from 'node:child_process';
import { readFileSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { normalize } from 'pathe';
import { vi } from 'vitest';
import { lintPaths, profilePath } from '../../src/engine/prompts';
import { scratch } from './files';

const CLIENT_VARIABLE = /^(?:CLAUDE|CODEX|GEMINI|COPILOT|XDG)_|^ENABLE_TOOL_SEARCH$/;

/** Made-up lines of about 26 tokens each, as Claude counts. */
export const prose = (lineCount, topic = 'ledger') =>
  Array.from(
    { length: lineCount },
    (_, n) => `Every ${topic} of kind ${n} is checked by a clerk, stamped and filed.`,
  ).join('\n');

export const skill = (name, description = `Does the ${name} chore.`, body = 'Follow the steps.') =>
  `---\nname: ${name}\ndescription: ${description}\n---\n${body}\n`;

/** A repository with a home of its own. Paths that start with `~/` go there, `{ link }` makes a link, and `$ROOT` in JSON is its path. */
export function project(files, { isTrusted = false } = {}) {
  const [root, home] = [scratch({ '.git/HEAD': '' }), scratch()];
  for (const [path, content] of Object.entries(files)) {
    const file = path.startsWith('~/') ? join(home, path.slice(2)) : join(root, path);
    mkdirSync(dirname(file), { recursive: true });
    if (typeof content === 'object' && 'link' in content) symlinkSync(content.link.replace('~', home), file);
    else
      writeFileSync(
        file,
        typeof content === 'string' || Buffer.isBuffer(content)
          ? content
          : JSON.stringify(content, null, 2).replaceAll('$ROOT', normalize(root)),
      );
  }
  const atHome = async (run) => {
    for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home);
    for (const name of Object.keys(process.env).filter((other) => CLIENT_VARIABLE.test(other)))
      vi.stubEnv(name, undefined);
    const cwd = vi.spyOn(process, 'cwd').mockReturnValue(root);
    try {
      return await run();
    } finally {
      cwd.mockRestore();
      vi.unstubAllEnvs();
    }
  };
  const read = (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : '');
  const shown = (file) => normalize(file).replace(`${normalize(root)}/`, '');
  return {
    root,
    home,
    atHome,
    read,
    lint: (...paths) =>
      atHome(async () => {
        const { findings } = await lintPaths(
          paths.map((path) => join(root, path)),
          { isTrusted },
        );
        return findings.map((finding) => ({ ...finding, file: shown(finding.file) }));
      }),
    profile: (path, choice = {}) => atHome(() => profilePath(join(root, path), choice, { isTrusted })),
    /** Applies a fix to the files on disk. */
    apply({ edits }) {
      for (const edit of edits.toSorted((a, b) => b.line - a.line || b.column - a.column)) {
        const text = read(shown(edit.file));
        const offset = (line, column) =>
          text
            .split('\n')
            .slice(0, line - 1)
            .reduce((sum, own) => sum + own.length + 1, column - 1);
        writeFileSync(
          edit.file,
          text.slice(0, offset(edit.line, edit.column)) +
            edit.text +
            text.slice(offset(edit.endLine, edit.endColumn)),
        );
      }
    },
  };
}

/** Findings as `severity rule file:line`. */
export const brief = (findings) =>
  findings.map(({ severity, rule, file, line }) => `${severity} ${rule} ${file}:${line}`);

/** Makes the folder a real repository if it is none yet, and commits all that is in it. */
export function commitAll(root) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: join(root, 'none'), GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args) => execFileSync('git', ['-C', root, ...args], { env, stdio: 'pipe' });
  if (!existsSync(join(root, '.git/objects'))) rmSync(join(root, '.git'), { recursive: true, force: true });
  git('init', '-q');
  git('add', '-A');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'A step');
}
