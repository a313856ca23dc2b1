import { dirname } from 'pathe';
import { groupBy } from '../../core/basics/group';
import { sum } from '../../core/basics/sums';
import type { ClientId } from '../../core/model/clients';
import { InputError } from '../../core/basics/input-error';
import type { BudgetSource, PromptChoice, PromptFinding } from '../../core/views/prompts';
import type { Problem } from '../../core/model/trace';
import { clientsInUse, loadOf } from '../../core/prompts/clients';
import type { Load } from '../../core/prompts/clients/load';
import { isWithin } from '../../core/prompts/disk';
import type { Document } from '../../core/prompts/document';
import { matcherAt } from '../../core/prompts/globs';
import type { Prompt } from '../../core/prompts/pieces';
import { Scan } from '../../core/prompts/scan';
import { shownContextOf } from '../../core/prompts/shown-context';
import { problemsOf, startFolderOf, surveyOf, type Survey } from '../../core/prompts/survey';
import type { Workspace } from '../../core/prompts/workspace';
import { profilePrompt, type PromptProfile } from '../../core/report/prompts/prompt-profile';
import { PROMPT_RULES } from '../../core/rules/prompts';
import { runPromptRules } from '../../core/rules/prompts/run';
import { diskWith, openWorkspace, realPathOf, type OpenOptions } from './disk';

// Prompt files for the CLI. Import this module dynamically: it brings the parsers with it.

export interface LintResult {
  findings: PromptFinding[];
  problems: Problem[];
  fileCount: number;
  rules: { id: string; name: string }[];
}

/** With no path, what clients load here and below. A named folder adds the templates, source and tool lists in it. */
export async function lintPaths(paths: string[], options: OpenOptions): Promise<LintResult> {
  const folders = paths.filter((path) => kindOf(path) === 'folder');
  const files = paths.filter((path) => !folders.includes(path)).map(realPathOf);
  const results: LintResult[] = [];
  for (const folder of paths.length > 0 ? folders : [process.cwd()]) {
    const workspace = openWorkspace(folder, options);
    const scan = new Scan(workspace, true);
    results.push(
      await resultOf(
        await surveyOf(workspace, scan, { offered: paths.length > 0 ? scan.files : [] }),
        () => true,
      ),
    );
  }
  for (const [folder, own] of groupBy(files, folderFor)) {
    const { survey, documents } = await surveyFiles(folder, own, options);
    const included = [...survey.prompts]
      .filter(([document]) => documents.includes(document))
      .flatMap(([, prompts]) => prompts);
    const judged = new Set([
      ...own,
      ...included.flatMap(({ pieces }) => pieces.map(({ document }) => document.file)),
    ]);
    results.push(await resultOf(survey, (file) => judged.has(file)));
  }
  const findings = new Map(
    results.flatMap((result) => result.findings).map((finding) => [JSON.stringify(finding), finding]),
  );
  return {
    findings: [...findings.values()],
    problems: results.flatMap(({ problems }) => problems),
    fileCount: sum(results.map(({ fileCount }) => fileCount)),
    rules: PROMPT_RULES,
  };
}

interface ProfilePathOptions extends OpenOptions {
  /** Adds to `measurements`, before anything is sized. */
  measure?: (load: Load) => Promise<void>;
  /** A git ref, at which the same context is sized too. */
  against?: string;
}

export interface PathProfile extends PromptProfile {
  clients: ClientId[];
  problems: Problem[];
  /** Those at the ref. */
  earlierSources?: BudgetSource[];
}

/** A folder gives the start-up context of a client there, and a file the context that it is part of. */
export async function profilePath(
  path: string,
  choice: PromptChoice,
  { measure, against, ...options }: ProfilePathOptions,
): Promise<PathProfile> {
  const file = realPathOf(path);
  const isFolder = kindOf(path) === 'folder';
  const { survey, documents } = await surveyFiles(
    isFolder ? file : folderFor(file),
    isFolder ? [] : [file],
    options,
  );
  const { workspace } = survey;
  const clients = isFolder ? clientsInUse(workspace, file) : [];
  const [document] = documents;
  const shown = document
    ? shownContextOf(survey, document, choice)
    : loadOf(workspace, choice.client ?? clients[0] ?? 'claude-code', file);
  if (!shown) throw new InputError(`${path}: ${whyLeftOut(workspace, file) ?? 'no prompt was found in it.'}`);
  if ('client' in shown) await measure?.(shown);
  const firstCall = 'client' in shown ? await (await import('./first-call')).firstCallOf(shown) : undefined;
  const profile = await profilePrompt(survey, shown, {
    file,
    model: choice.model,
    findings: await runPromptRules(survey),
    firstCall,
  });
  const earlierSources =
    against === undefined ? undefined : await sourcesAt(against, workspace, shown, profile.budget.model);
  return { ...profile, clients, problems: 'client' in shown ? shown.problems : [], earlierSources };
}

async function sourcesAt(
  ref: string,
  now: Workspace,
  shown: Load | Prompt,
  model: string,
): Promise<BudgetSource[]> {
  const { Commit, commitIdOf } = await import('./git');
  const id = commitIdOf(now.root, ref);
  if (!id)
    throw new InputError(
      `${now.root}: git knows no commit "${ref}" here. In a shallow clone, fetch it first.`,
    );
  const workspace = now.over(new Commit(now.root, id).diskFor(now));
  const named = 'client' in shown ? [] : [shown.document.file];
  const survey = await surveyOf(workspace, new Scan(workspace, false), { named });
  const earlier =
    'client' in shown
      ? loadOf(workspace, shown.client.id, shown.folder)
      : [...survey.prompts.values()]
          .flat()
          .find(({ name, document }) => name === shown.name && named.includes(document.file));
  return earlier
    ? (await profilePrompt(survey, earlier, { file: workspace.folder, model, findings: [] })).budget.sources
    : [];
}

function kindOf(path: string): 'file' | 'folder' {
  const kind = diskWith().kindOf(path);
  if (!kind) throw new InputError(`${path}: there is no such file or folder.`);
  return kind;
}

/** A file in the working folder is judged with all that is around it there. */
function folderFor(file: string): string {
  const working = realPathOf(process.cwd());
  const start = startFolderOf(file);
  return isWithin(working, file) && isWithin(working, start ?? file) ? working : (start ?? dirname(file));
}

async function surveyFiles(
  folder: string,
  named: string[],
  options: OpenOptions,
): Promise<{ survey: Survey; documents: Document[] }> {
  const workspace = openWorkspace(folder, options);
  const documents = named.map((file) => openNamed(workspace, file));
  return { survey: await surveyOf(workspace, new Scan(workspace, named.length === 0), { named }), documents };
}

function openNamed(workspace: Workspace, file: string): Document {
  const document = workspace.open(file);
  if (!document) throw new InputError(`${file}: ${whyLeftOut(workspace, file) ?? 'it could not be read.'}`);
  return document;
}

function whyLeftOut({ problems }: Workspace, file: string): string | undefined {
  return problems.find((problem) => problem.file === file)?.message;
}

async function resultOf(survey: Survey, isJudged: (file: string) => boolean): Promise<LintResult> {
  const { workspace, clientDocuments, prompts } = survey;
  const files = new Set([...clientDocuments, ...prompts.keys()].map(({ file }) => file));
  const { ignore, folder = workspace.root } = workspace.settings;
  const isIgnored = matcherAt(
    folder,
    ignore.flatMap(({ file, rule, text }) => (rule || text ? [] : file)),
  );
  return {
    findings: (await runPromptRules(survey, ({ file }) => isJudged(file))).filter(({ file }) =>
      isJudged(file),
    ),
    problems: problemsOf(survey).filter(
      ({ file }) => (isJudged(file) || file === workspace.folder) && !isIgnored(file),
    ),
    fileCount: [...files].filter((file) => isJudged(file) && isWithin(workspace.root, file)).length,
    rules: PROMPT_RULES,
  };
}
