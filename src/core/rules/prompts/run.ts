import { groupBy } from '../../basics/group';
import type { Fix, PromptFinding } from '../../views/prompts';
import { measuredServers } from '../../prompts/clients/servers';
import { isWithin } from '../../prompts/disk';
import { rangeOf, type Located } from '../../prompts/document';
import type { Prompt } from '../../prompts/pieces';
import { sentTools } from '../../prompts/prefix';
import { matcherAt } from '../../prompts/globs';
import { Sizer } from '../../prompts/sizer';
import { modelOf, type Survey } from '../../prompts/survey';
import type { Workspace } from '../../prompts/workspace';
import { runRules, type Labelled } from '../runner';
import { PROMPT_RULES } from './index';
import type { Draft, PromptRule, RuleInput } from './rule';

/** A guess: more of one kind would crowd out the other findings. */
const MOST_PER_RULE_AND_FILE = 10;

/** The findings of all rules that are on, by file and line. Proving a fix takes long, so only wanted ones are given. */
export async function runPromptRules(
  survey: Survey,
  wantsFixes?: (finding: PromptFinding) => boolean,
): Promise<PromptFinding[]> {
  const { workspace } = survey;
  const input = inputOf(survey);
  const isOurs = ({ document }: Located): boolean =>
    isWithin(workspace.root, document.file) || survey.prompts.has(document);
  const findings = await runRules<PromptRule, Draft, PromptFinding>(PROMPT_RULES, {
    check: (rule) => rule.check(input).filter(({ at }) => isOurs(at) && !isSilenced(workspace, rule.id, at)),
    failed({ id }, cause) {
      workspace.problems.push({
        file: workspace.folder,
        line: 1,
        message: `the rule ${id} stopped with: ${cause}`,
      });
      return [];
    },
    choicesAt: ({ at }) => workspace.settingsOf(at.document).rules,
    finish: (drafts) =>
      capped(distinct(drafts)).map((draft) => {
        const finding = findingOf(draft);
        return wantsFixes?.(finding) ? { ...finding, fixes: fixesOf(draft) } : finding;
      }),
  });
  return findings.sort((a, b) =>
    a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1,
  );
}

function inputOf(survey: Survey): RuleInput {
  const sizerFor: RuleInput['sizerFor'] = (context) => new Sizer(modelOf(survey.workspace, context));
  // The first finding at a place stands for all, and only the file that holds the place can fix it.
  const isMixed = ({ document, pieces }: Prompt): boolean =>
    pieces.some((piece) => piece.document !== document);
  const byMixing = groupBy([...survey.prompts.values()].flat(), isMixed);
  const allPrompts = [...(byMixing.get(false) ?? []), ...(byMixing.get(true) ?? [])];
  const listed = allPrompts.map((prompt) => ({
    tools: prompt.tools,
    sent: sentTools(prompt),
    sizer: sizerFor(prompt),
  }));
  const served = survey.loads.map((load) => {
    const servers = measuredServers(load);
    const sent = servers.filter(({ isDeferred }) => !isDeferred).flatMap(({ tools }) => tools);
    return { tools: servers.flatMap(({ tools }) => tools), sent, sizer: sizerFor(load) };
  });
  return { ...survey, sizerFor, allPrompts, toolSets: [...listed, ...served] };
}

/** By the settings nearest to the file, so that it does not matter which folder is open. */
function isSilenced(workspace: Workspace, rule: string, { document, start }: Located): boolean {
  const { ignore, folder = workspace.root } = workspace.settingsOf(document);
  const entries = workspace.remember(`silenced ${folder}`, () =>
    ignore.map((entry) => ({ ...entry, isFile: matcherAt(folder, [entry.file]) })),
  );
  const silences = (entry: (typeof entries)[number]): boolean =>
    (entry.rule ?? rule) === rule &&
    entry.isFile(document.file) &&
    document.slice(document.lineAt(start)).includes(entry.text ?? '');
  return entries.some(silences);
}

/** The tools of a measured server share one place, so for them the title tells findings apart. */
function distinct(drafts: Labelled<Draft>[]): Labelled<Draft>[] {
  const byPlace = new Map<string, Labelled<Draft>>();
  for (const draft of drafts) {
    const { document, start } = draft.at;
    const key = `${document.file} ${start} ${/\.(?:json|toml)$/.test(document.file) ? draft.title : ''}`;
    const known = byPlace.get(key);
    if (!known || (known.severity === 'info' && draft.severity !== 'info')) byPlace.set(key, draft);
  }
  return [...byPlace.values()];
}

function capped(drafts: Labelled<Draft>[]): Labelled<Draft>[] {
  return [...groupBy(drafts, ({ at }) => at.document).values()].flatMap((own) => {
    const last = own[MOST_PER_RULE_AND_FILE - 1];
    const moreCount = own.length - MOST_PER_RULE_AND_FILE;
    if (!last || moreCount === 0) return own;
    const message = `${last.message} This file has ${moreCount} more like it, which are not listed.`;
    return [...own.slice(0, MOST_PER_RULE_AND_FILE - 1), { ...last, message }];
  });
}

function findingOf({ at, related = [], fixes: _fixes, ...words }: Labelled<Draft>): PromptFinding {
  return {
    ...words,
    ...rangeOf(at),
    related: related
      .filter(({ document, start }) => document !== at.document || start !== at.start)
      .map((place) => ({ ...rangeOf(place), message: place.message })),
    fixes: [],
  };
}

function fixesOf({ fixes = [] }: Draft): Fix[] {
  return (Array.isArray(fixes) ? fixes : fixes()).map(({ title, edits }) => ({
    title,
    edits: edits.map((edit) => ({ ...rangeOf(edit), text: edit.document.withOwnLineEnds(edit.text) })),
  }));
}
