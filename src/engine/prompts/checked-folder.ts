import { dirname } from 'pathe';
import {
  relocated,
  type Fix,
  type PromptChoice,
  type PromptFileView,
  type PromptFinding,
} from '../../core/views/prompts';
import { isWithin } from '../../core/prompts/disk';
import type { Document } from '../../core/prompts/document';
import { Scan } from '../../core/prompts/scan';
import { promptsHolding } from '../../core/prompts/shown-context';
import { documentsOf, problemsOf, surveyOf, type Survey } from '../../core/prompts/survey';
import type { Workspace } from '../../core/prompts/workspace';
import { buildPromptFileView } from '../../core/report/prompts/prompt-file';
import { runPromptRules } from '../../core/rules/prompts/run';
import type { CheckRequest, CheckResult } from '../../protocol/prompts';
import { absolutePathOf, openWorkspace, realPathOf, unsavedOf, type OpenOptions } from './disk';
import { LastCommit } from './last-commit';

/** What the last check of a folder found. */
export class Check {
  private readonly openFiles: Map<string, CheckRequest['open'][number]>;

  constructor(
    readonly request: CheckRequest,
    readonly survey: Survey,
    readonly findings: PromptFinding[],
  ) {
    this.openFiles = new Map(request.open.map((entry) => [realPathOf(entry.file), entry]));
  }

  documentOf(file: string): Document | undefined {
    return this.survey.workspace.documents.get(realPathOf(file));
  }

  /** Those above some files, and above the first load that holds each. */
  startFoldersFor(files: string[]): string[] {
    const { workspace, scan, loads } = this.survey;
    const holders = files.flatMap((file) => {
      const document = workspace.documents.get(file);
      const isHeld = document && this.survey.clientDocuments.has(document);
      return (isHeld && loads.find((load) => documentsOf(load).includes(document))?.folder) || [];
    });
    const paths = [workspace.folder, ...files, ...holders];
    return scan.startFolders.filter((folder) => paths.some((path) => isWithin(folder, path)));
  }

  choiceFor(document: Document): PromptChoice {
    const { promptModel, startUp } = this.request.choices;
    const isPrompt = promptsHolding(this.survey, document).length > 0;
    return isPrompt ? { model: promptModel, line: this.openFiles.get(document.file)?.line } : startUp;
  }

  /** We work with real paths, and the editor may know a file or its whole folder through a link. */
  readonly editorPathOf = (file: string): string => {
    const { folder } = this.survey.workspace;
    const inFolder = isWithin(folder, file)
      ? absolutePathOf(this.request.folder) + file.slice(folder.length)
      : file;
    return this.openFiles.get(file)?.file ?? inFolder;
  };

  async fixesOf({ file, rule, line, column }: PromptFinding): Promise<Fix[]> {
    const realFile = realPathOf(file);
    const isWanted = (own: PromptFinding): boolean =>
      own.file === realFile && own.rule === rule && own.line === line && own.column === column;
    const finding = (await runPromptRules(this.survey, isWanted)).find(isWanted);
    return finding ? relocated(finding, this.editorPathOf).fixes : [];
  }
}

/** A folder of the editor, which is checked again and again. Each check reuses what has not changed. */
export class CheckedFolder {
  last: Check | undefined;
  /** Kept until a check gets as far as to use them. */
  private readonly changedPaths = new Set<string>();
  private readonly lastCommit = new LastCommit();

  /** `shownFiles` are those of the panel, which may have no tab. */
  async check(
    request: CheckRequest,
    shownFiles: string[],
    known: Pick<OpenOptions, 'measurements' | 'counts'>,
  ): Promise<CheckResult> {
    const { folder, open, editorSettings, isTrusted, changedPaths = [] } = request;
    for (const path of changedPaths) this.changedPaths.add(absolutePathOf(path));
    const earlier = this.last?.survey.workspace.documents;
    const workspace = openWorkspace(folder, {
      ...known,
      editorSettings,
      isTrusted,
      isConfined: true,
      unsaved: unsavedOf(open),
      earlier,
    });
    const offered = [...open.map(({ file }) => file), ...shownFiles]
      .map(realPathOf)
      .filter((file) => isWithin(workspace.root, file) && !file.includes('/node_modules/'));
    const scan = this.scanOf(workspace, request);
    const before = request.isTyping && scan === this.last?.survey.scan ? this.last : undefined;
    const startFolders = before?.startFoldersFor(offered) ?? scan.startFolders;
    const survey = await surveyOf(workspace, scan, { offered, startFolders });
    const isPartial = startFolders.length < scan.startFolders.length;
    const kept = isPartial ? before?.findings.filter(({ file }) => !workspace.documents.has(file)) : [];
    const check = new Check(request, survey, [...(await runPromptRules(survey)), ...(kept ?? [])]);
    this.last = check;
    this.changedPaths.clear();
    const isOurs = ({ file }: { file: string }): boolean => isWithin(workspace.root, file);
    return {
      findings: check.findings.filter(isOurs).map((finding) => relocated(finding, check.editorPathOf)),
      problems: problemsOf(check.survey).filter(isOurs),
      views: await this.viewsOf(check),
      isPartial,
      ...this.watchedOf(check),
    };
  }

  private scanOf(workspace: Workspace, request: CheckRequest): Scan {
    const before = this.last?.survey.scan;
    if (!before) return new Scan(workspace, request.isWorkspace);
    // A path that is gone has no real path, so it is found from the folder's.
    const opened = absolutePathOf(request.folder);
    const paths = [...this.changedPaths].map((path) =>
      isWithin(opened, path) ? workspace.folder + path.slice(opened.length) : path,
    );
    return paths.length > 0 ? before.after(workspace, new Set(paths)) : before;
  }

  private async viewsOf(check: Check): Promise<PromptFileView[]> {
    const { survey, request } = check;
    const isPrompt = (document: Document): boolean =>
      survey.clientDocuments.has(document) || promptsHolding(survey, document).length > 0;
    const shown = request.open.flatMap(({ file }) => {
      const document = check.documentOf(file);
      return document && isPrompt(document) ? { file, document } : [];
    });
    // A repository's own settings can make git run a program, so it needs trust.
    const committed =
      request.isTrusted && shown.length > 0 ? this.lastCommit.workspaceFor(survey.workspace) : undefined;
    const views = shown.map(async ({ file, document }) => {
      const view = await buildPromptFileView(survey, document, check.choiceFor(document), committed);
      return view ? [{ ...view, file }] : [];
    });
    return (await Promise.all(views)).flat();
  }

  private watchedOf({
    survey: { workspace },
    editorPathOf,
  }: Check): Pick<CheckResult, 'readFiles' | 'outerFolders'> {
    const files = [...workspace.documents.keys(), ...workspace.problems.map(({ file }) => file)];
    const folders = new Set([...workspace.chain(workspace.folder), ...files.map((file) => dirname(file))]);
    const outer = [...folders].filter(
      (folder) => isWithin(workspace.root, folder) && !isWithin(workspace.folder, folder),
    );
    const { logFolder } = this.lastCommit;
    return { readFiles: files.map(editorPathOf), outerFolders: logFolder ? [...outer, logFolder] : outer };
  }
}
