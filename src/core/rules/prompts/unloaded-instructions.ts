import { basename, dirname, relative } from 'pathe';
import type { Load, ScopedRule, Skipped } from '../../prompts/clients/load';
import { isSkillPath } from '../../prompts/clients/skills';
import { isWithin, pathIn } from '../../prompts/disk';
import { Document, openingOf } from '../../prompts/document';
import { frontMatterOf } from '../../prompts/front-matter';
import type { Scan } from '../../prompts/scan';
import { appendAt } from './edits';
import type { Draft, DraftFix, PromptRule } from './rule';

/** A guess: a longer file has instructions of its own. */
const MOST_POINTER_CHARS = 500;
/** A guess. A file with this share of its lines in the loaded one is a copy that is kept in step. */
const LEAST_COPIED_SHARE = 0.8;
/** Where Claude Code stops expanding the patterns of one rule (code.claude.com/docs/en/memory). */
const MOST_GLOBS = 1000;

const REMEDIES: Record<Skipped['cause'], string> = {
  shadowed: 'Import it with an @ line, and both clients read the same instructions.',
  budget: 'Shorten those files, or raise project_doc_max_bytes in .codex/config.toml.',
  size: 'Split it up.',
  name: 'Rename it.',
  header: 'Add what is missing.',
  chosen: '',
};

export const unloadedInstructions: PromptRule = {
  id: 'unloaded-instructions',
  name: 'A client does not load the file',
  check: ({ loads, scan }) =>
    // Of two causes for one file, the budget of the client that it is written for says more.
    loads
      .toSorted((a, b) => Number(b.client.id === 'codex') - Number(a.client.id === 'codex'))
      .flatMap((load) => [
        ...load.skipped.flatMap((skipped) => judge(load, skipped) ?? []),
        ...load.scopedRules.flatMap((rule) => deadScope(load, rule, scan) ?? []),
      ]),
};

function judge(load: Load, { document, cause, reason, other }: Skipped): Draft | undefined {
  if (cause === 'chosen' || isSkillPath(document.file) || !document.text.trim()) return undefined;
  if (cause === 'shadowed' && other && (isCopy(document, other) || pointsTo(document, other)))
    return undefined;
  const client = load.clientName;
  const isBeside = other !== undefined && folderOf(other) === folderOf(document);
  return {
    at: openingOf({ document }),
    // A cut has one warning, at the cut. A nested file may well be meant for other clients only.
    severity: cause === 'budget' || (cause === 'shadowed' && !isBeside) ? 'info' : 'warning',
    title: `${client} does not load ${basename(document.file)}`,
    message: `${client} does not load this file, because ${reason}.`,
    remedy: REMEDIES[cause],
    related: other && [{ ...openingOf({ document: other }), message: 'Loaded instead' }],
    fixes: cause === 'shadowed' && other ? [importFix(load, document, isBeside ? other : undefined)] : [],
  };
}

function folderOf({ file }: Document): string {
  return dirname(file).replace(/\/\.claude$/, '');
}

function isCopy(document: Document, loaded: Document): boolean {
  const linesOf = (own: Document): Set<string> =>
    own.remember(
      'line set',
      () =>
        new Set(
          own.text
            .split('\n')
            .map((line) => line.trim())
            .filter(Boolean),
        ),
    );
  const lines = [...linesOf(document)];
  return lines.filter((line) => linesOf(loaded).has(line)).length >= lines.length * LEAST_COPIED_SHARE;
}

/** A few lines that only send other clients to the loaded file. */
function pointsTo({ text }: Document, { file }: Document): boolean {
  return text.length < MOST_POINTER_CHARS && text.includes(basename(file));
}

function importFix({ workspace }: Load, document: Document, importer: Document | undefined): DraftFix {
  const target = importer ?? new Document(pathIn(folderOf(document), 'CLAUDE.md'), '');
  const line = `@${relative(dirname(target.file), document.file)}${importer ? '' : '\n'}`;
  return {
    title: `Import it in ${importer ? '' : 'a new '}${workspace.show(target.file)}`,
    edits: [appendAt(target.at({ start: 0, end: target.text.length }), line)],
  };
}

/** Spare patterns are harmless, so only a list in which none matches counts. */
function deadScope(
  { clientName }: Load,
  { document, scope, key, globs }: ScopedRule,
  scan: Scan,
): Draft | undefined {
  const at = frontMatterOf(document).field(key);
  if (!at || scope === null || globs.length === 0 || !scan.isDeep || !isWithin(scan.folder, scope))
    return undefined;
  // Clients differ on where a pattern starts, so it may match at any depth.
  const patterns = globs
    .slice(0, MOST_GLOBS)
    .map((glob) => `**/${glob.replace(/^\.?\/|\/$/g, '')}`)
    .flatMap((glob) => [glob, `${glob}/**`]);
  if (scan.hasMatch(scope, patterns)) return undefined;
  return {
    at,
    severity: 'info',
    title: 'No file matches this scope',
    message: `No file in the workspace matches ${globs.join(', ')}, so ${clientName} never attaches this rule for one.`,
    remedy: 'Correct the pattern, if the files have moved.',
  };
}
