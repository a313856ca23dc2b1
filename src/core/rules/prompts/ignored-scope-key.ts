import { aboutTokens } from '../../wording/quantities';
import { passagesOf, type Load, type ScopedRule } from '../../prompts/clients/load';
import { frontMatterOf } from '../../prompts/front-matter';
import type { Sizer } from '../../prompts/sizer';
import type { Draft, PromptRule } from './rule';

const SCOPE_KEYS = ['paths', 'globs', 'applyTo', 'path', 'glob'];

export const ignoredScopeKey: PromptRule = {
  id: 'ignored-scope-key',
  name: "The rule is scoped with another client's key",
  check: (input) =>
    input.loads.flatMap((load) =>
      load.scopedRules.flatMap((rule) => judge(load, rule, input.sizerFor(load)) ?? []),
    ),
};

function judge(
  { client, clientName, always }: Load,
  { document, key, globs: readGlobs }: ScopedRule,
  sizer: Sizer,
): Draft | undefined {
  const header = frontMatterOf(document);
  const field = header.field(SCOPE_KEYS.find((other) => header.globs(other).length > 0) ?? '');
  if (!field || readGlobs.length > 0 || header.isTrue('alwaysApply')) return undefined;
  // To Cursor, a pattern without a folder matches at any depth.
  const globs = header
    .globs(field.key)
    .map((glob) => (field.key === 'globs' && !glob.includes('/') ? `**/${glob}` : glob));
  const isAlwaysOn = client.id !== 'cursor';
  if (isAlwaysOn && globs.some((glob) => /^\*\*(?:\/\*\*?)?$/.test(glob))) return undefined;
  const tokens = sizer.pieces(always.filter((part) => part.document === document).flatMap(passagesOf));
  const effect = isAlwaysOn
    ? `loads in every session (${aboutTokens(tokens)})`
    : 'is never attached for those files';
  const empty = header.field(key);
  return {
    at: { ...field, end: field.start + field.key.length },
    severity: 'warning',
    title: `${clientName} ignores “${field.key}”`,
    message: `${clientName} scopes a rule with “${key}” and ignores “${field.key}”, so this rule ${effect}.`,
    remedy: `Rename the key to “${key}”.`,
    tokens: isAlwaysOn ? tokens : undefined,
    fixes: [
      {
        title: `Rename “${field.key}” to “${key}”`,
        edits: [
          { ...field, text: `${key}: ${valueFor(key, globs)}` },
          ...(empty ? [{ ...empty, end: empty.end + 1, text: '' }] : []),
        ],
      },
    ],
  };
}

/** Each client has its own way to write a list. */
function valueFor(key: string, globs: string[]): string {
  if (key === 'paths') return `[${globs.map((glob) => JSON.stringify(glob)).join(', ')}]`;
  return key === 'applyTo' ? JSON.stringify(globs.join(',')) : globs.join(',');
}
