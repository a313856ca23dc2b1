import { dirname } from 'pathe';
import { remember } from '../../core/basics/remember';
import { InputError } from '../../core/basics/input-error';
import { relocated, type Fix, type PromptChoice, type PromptFinding } from '../../core/views/prompts';
import { keyOf } from '../../core/prompts/clients/servers';
import { isWithin } from '../../core/prompts/disk';
import type { Document } from '../../core/prompts/document';
import { Scan } from '../../core/prompts/scan';
import { promptsHolding, shownContextOf } from '../../core/prompts/shown-context';
import { problemsOf, surveyOf, type Survey } from '../../core/prompts/survey';
import type { Measurement, Workspace } from '../../core/prompts/workspace';
import { buildPromptFileView } from '../../core/report/prompts/prompt-file';
import { profilePrompt, type PromptProfile } from '../../core/report/prompts/prompt-profile';
import { buildTraceView } from '../../core/report/queries/trace-view';
import { runPromptRules } from '../../core/rules/prompts/run';
import type { OpenedTrace } from '../../protocol/engine';
import type { CheckRequest, CheckResult } from '../../protocol/prompts';
import { absolutePathOf, diskWith, openWorkspace, realPathOf } from './disk';
import { withSilenced } from './silence';

interface Checked {
  request: CheckRequest;
  survey: Survey;
  findings: PromptFinding[];
}

/** The workspaces that the editor has had checked, and the prompt files that its panel shows. */
export class ServedPrompts {
  private readonly byFolder = new Map<string, Checked>();
  /** Kept until a check gets as far as to use them. */
  private readonly changedPaths = new Map<string, Set<string>>();
  private readonly profiles = new Map<string, PromptProfile>();
  private readonly measurements = new Map<string, Measurement>();
  /** Starts at the clock, so that a process that was restarted repeats no revision. */
  private lastRevision = Date.now();

  async check(request: CheckRequest): Promise<CheckResult> {
    const { folder, open, editorSettings, isTrusted } = request;
    const before = this.byFolder.get(folder)?.survey;
    const changedPaths = remember(this.changedPaths, folder, () => new Set<string>());
    for (const path of request.changedPaths ?? []) changedPaths.add(path);
    const unsaved = unsavedOf(open);
    const { measurements } = this;
    const workspace = openWorkspace(folder, {
      editorSettings,
      isTrusted,
      isConfined: true,
      unsaved,
      measurements,
      earlier: before?.workspace.documents,
    });
    const scan = scanOf(workspace, request, before?.scan, changedPaths);
    const offered = [...open.map(({ file }) => file), ...this.profiles.keys()]
      .map(realPathOf)
      .filter((file) => isWithin(workspace.root, file) && !file.includes('/node_modules/'));
    const survey = await surveyOf(workspace, scan, { offered });
    const checked = { request, survey, findings: await runPromptRules(survey) };
    this.byFolder.set(folder, checked);
    this.changedPaths.delete(folder);
    const views = await Promise.all(
      open.map(async ({ file }) => {
        const document = documentOf(checked, file);
        const view = document && (await buildPromptFileView(survey, document, choiceFor(checked, document)));
        return view ? [{ ...view, file }] : [];
      }),
    );
    return {
      findings: forEditor(checked),
      problems: problemsOf(survey).filter(({ file }) => isWithin(workspace.root, file)),
      views: views.flat(),
      ...watchedOf(checked),
    };
  }

  async open(file: string): Promise<OpenedTrace> {
    for (const checked of this.byFolder.values()) {
      const { survey, findings, request } = checked;
      const document =
        request.open.some((entry) => entry.file === file) || this.profiles.has(file)
          ? documentOf(checked, file)
          : undefined;
      const choice = document && choiceFor(checked, document);
      const shown = document && choice && shownContextOf(survey, document, choice);
      if (!shown) continue;
      const profile = await profilePrompt(survey, shown, { file, model: choice.model, findings });
      this.profiles.set(file, profile);
      const view = { ...buildTraceView(profile.analysis, profile.findings), prompt: profile.budget };
      return { view, files: profile.files, revision: ++this.lastRevision, activeMs: 0 };
    }
    throw new InputError(`${file}: no client loads it, and no prompt was found in it.`);
  }

  close(file: string): void {
    this.profiles.delete(file);
  }

  profileOf(file: string): PromptProfile {
    const profile = this.profiles.get(file);
    if (!profile) throw new InputError(`${file}: it is no longer open.`);
    return profile;
  }

  /** The key covers all that the user was shown, so a server that has been edited since is not found. */
  async measure(key: string, signal: AbortSignal): Promise<void> {
    const trusted = [...this.byFolder.values()].filter(({ request }) => request.isTrusted);
    for (const load of trusted.flatMap(({ survey }) => survey.loads)) {
      const server = [...load.servers.values()].find((candidate) => keyOf(candidate) === key);
      if (!server) continue;
      const { measureServer } = await import('./mcp');
      return void this.measurements.set(key, await measureServer(load, server, { signal }));
    }
    throw new InputError('Its settings have changed, or the workspace is not trusted.');
  }

  async fixesOf(wanted: PromptFinding): Promise<Fix[]> {
    const checked = [...this.byFolder.values()].find((own) => documentOf(own, wanted.file));
    const file = realPathOf(wanted.file);
    const isWanted = (own: PromptFinding): boolean =>
      own.file === file &&
      own.rule === wanted.rule &&
      own.line === wanted.line &&
      own.column === wanted.column;
    const finding = checked && (await runPromptRules(checked.survey, isWanted)).find(isWanted);
    return finding ? relocated(finding, editorPathOf(checked)).fixes : [];
  }

  silence(finding: PromptFinding, open: CheckRequest['open']): { file: string; text: string } {
    const checked = [...this.byFolder.values()].find((own) => documentOf(own, finding.file));
    const document = checked && documentOf(checked, finding.file);
    if (!document) throw new InputError(`${finding.file}: it is no longer checked.`);
    const { file, text } = withSilenced(
      checked.survey.workspace,
      diskWith(unsavedOf(open)),
      document,
      finding,
    );
    return { file: editorPathOf(checked)(file), text };
  }
}

function unsavedOf(open: CheckRequest['open']): Map<string, string> {
  return new Map(open.flatMap(({ file, text }) => (text === undefined ? [] : [[realPathOf(file), text]])));
}

function scanOf(
  workspace: Workspace,
  request: CheckRequest,
  before: Scan | undefined,
  changedPaths: Set<string>,
): Scan {
  if (!before) return new Scan(workspace, request.isWorkspace);
  // A path that is gone has no real path, so it is found from the folder's.
  const [opened, paths] = [absolutePathOf(request.folder), [...changedPaths].map(absolutePathOf)];
  const realPaths = paths.map((path) =>
    isWithin(opened, path) ? workspace.folder + path.slice(opened.length) : path,
  );
  return paths.length > 0 ? before.after(workspace, new Set(realPaths)) : before;
}

function watchedOf(checked: Checked): Pick<CheckResult, 'readFiles' | 'outerFolders'> {
  const { workspace } = checked.survey;
  const files = [...workspace.documents.keys(), ...workspace.problems.map(({ file }) => file)];
  const folders = [...workspace.chain(workspace.folder), ...files.map((file) => dirname(file))];
  const isOuter = (folder: string): boolean =>
    isWithin(workspace.root, folder) && !isWithin(workspace.folder, folder);
  return { readFiles: files.map(editorPathOf(checked)), outerFolders: [...new Set(folders)].filter(isOuter) };
}

function documentOf({ survey }: Checked, file: string): Document | undefined {
  return survey.workspace.documents.get(realPathOf(file));
}

function choiceFor({ survey, request: { choices } }: Checked, document: Document): PromptChoice {
  return promptsHolding(survey, document).length > 0 ? { model: choices.promptModel } : choices.startUp;
}

/** We work with real paths, and the editor may know a file or its whole folder through a link. */
function editorPathOf({ request, survey: { workspace } }: Checked): (file: string) => string {
  const opened = new Map(request.open.map(({ file }) => [realPathOf(file), file]));
  return (file) =>
    opened.get(file) ??
    (isWithin(workspace.folder, file)
      ? absolutePathOf(request.folder) + file.slice(workspace.folder.length)
      : file);
}

function forEditor(checked: Checked): PromptFinding[] {
  const pathOf = editorPathOf(checked);
  return checked.findings
    .filter(({ file }) => isWithin(checked.survey.workspace.root, file))
    .map((finding) => relocated(finding, pathOf));
}
