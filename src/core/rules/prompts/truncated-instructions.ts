import { aboutTokens, plural, withCommas } from '../../wording/quantities';
import { mostDescriptionChars, withWhenToUse } from '../../prompts/clients/claude-code/skills';
import { passagesOf, projectParts, type Load, type Part } from '../../prompts/clients/load';
import { frontMatterOf } from '../../prompts/front-matter';
import { outlineOf } from '../../prompts/markdown';
import type { Sizer } from '../../prompts/sizer';
import type { Draft, PromptRule, RuleInput } from './rule';

/** A guess. A skill that is estimated at just over the limit may well be under it. */
const ESTIMATE_MARGIN = 1.2;

export const truncatedInstructions: PromptRule = {
  id: 'truncated-instructions',
  name: 'A client cuts the file short',
  check(input) {
    const cuts = input.loads.flatMap((load) =>
      projectParts(load).flatMap((part) => budgetCut(load, part, input.sizerFor(load)) ?? []),
    );
    return [...cuts, ...skillCuts(input)];
  },
};

function skillCuts(input: RuleInput): Draft[] {
  return input.loads
    .filter(({ client }) => client.id === 'claude-code')
    .flatMap((load) =>
      load.onDemand
        .filter(({ kind }) => kind === 'skill' || kind === 'command')
        .flatMap((part) => [descriptionCut(load, part), compactionCut(load, part, input.sizerFor(load))]),
    )
    .filter((draft) => draft !== undefined);
}

function budgetCut(
  { budgetBytes, always, workspace }: Load,
  { document, cutAt }: Part,
  sizer: Sizer,
): Draft | undefined {
  if (cutAt === undefined || !document.text.slice(cutAt).trim()) return undefined;
  const tokens = document.remember(`lost ${cutAt} ${sizer.model}`, () =>
    sizer.count(document.text.slice(cutAt)),
  );
  const earlier = always.filter(
    (part) => part.kind === 'instructions' && part.scope !== null && part.document !== document,
  );
  const shared =
    earlier.length > 0
      ? `, which it shares with ${earlier.map(({ path }) => workspace.show(path)).join(' and ')}`
      : '';
  const headings = outlineOf(document).headings.filter(({ start }) => start >= cutAt);
  const lostLines = document.lineOf(document.text.trimEnd().length) - document.lineOf(cutAt) + 1;
  const line = document.lineAt(cutAt);
  return {
    at: line.end > cutAt ? { ...line, start: cutAt } : line,
    severity: 'warning',
    title: `Codex drops the last ${aboutTokens(tokens)}`,
    message:
      `Codex stops reading here, at the end of its budget of ${withCommas(budgetBytes)} bytes${shared}. ` +
      `It never sees the last ${plural(lostLines, 'line')} (${aboutTokens(tokens)})${headings[0] ? `, with “${headings[0].title}”` : ''}.`,
    remedy: 'Move detail into skills, or raise project_doc_max_bytes in .codex/config.toml.',
    tokens,
  };
}

function descriptionCut(load: Load, part: Part): Draft | undefined {
  const header = frontMatterOf(part.document);
  const at = header.field('description');
  const { length } = withWhenToUse(part, header.text('description'));
  const mostChars = mostDescriptionChars(load);
  if (!at || length <= mostChars || header.isTrue('disable-model-invocation')) return undefined;
  return {
    at,
    severity: 'warning',
    title: 'Claude Code cuts this description',
    message: `The description has ${withCommas(length)} characters, and Claude Code lists only the first ${withCommas(mostChars)}.`,
    remedy: 'Say first when to use the skill, and move the rest into its body.',
  };
}

function compactionCut({ limits }: Load, part: Part, sizer: Sizer): Draft | undefined {
  const { document } = part;
  let leftTokens = limits.claudeSkillKeptTokens;
  const wholeTokens = document.remember(`size ${sizer.model}`, () => sizer.count(document.text));
  if (wholeTokens <= leftTokens * ESTIMATE_MARGIN) return undefined;
  for (const passage of passagesOf(part)) {
    const tokens = sizer.passage(passage);
    leftTokens -= tokens;
    if (leftTokens >= 0) continue;
    return {
      at: document.lineAt(Math.floor(passage.end + ((passage.end - passage.start) * leftTokens) / tokens)),
      severity: 'info',
      title: 'The end of this skill is lost in a compaction',
      message: `After a compaction, Claude Code keeps the first ${withCommas(limits.claudeSkillKeptTokens)} tokens of a skill. This one has ${aboutTokens(sizer.pieces(passagesOf(part)))}, and would end about here.`,
      remedy: 'Put what must last first, and move reference material into files beside the skill.',
    };
  }
  return undefined;
}
