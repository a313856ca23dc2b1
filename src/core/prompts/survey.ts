import { dirname } from 'pathe';
import type { Problem } from '../model/trace';
import { CLIENT_FILE, isTemplatePath, JSON_FILE, SOURCE_FILE } from '../views/prompt-files';
import { clientsInUse, loadOf } from './clients';
import { Load } from './clients/load';
import { isWithin } from './disk';
import type { Document } from './document';
import { passagesIn, type Prompt } from './pieces';
import { readerFor, type Reader } from './readers';
import { matcherAt } from './globs';
import type { Scan } from './scan';
import type { Workspace } from './workspace';

/** Every context that a workspace's files make up. Rules judge it, and views draw it. */
export interface Survey {
  workspace: Workspace;
  scan: Scan;
  /** For each start folder, those of the clients in use there. Parents come first. `loadOf` gives one whole. */
  loads: Load[];
  /** The files that a client loads, passes over or takes its servers from. */
  clientDocuments: Set<Document>;
  /** Of the other files. */
  prompts: Map<Document, Prompt[]>;
  readers: Map<Document, Reader>;
}

export interface SurveyFiles {
  /** Taken as prompts, whatever they look like. */
  named?: string[];
  /** Taken as prompts where their path or their content shows that they are. */
  offered?: string[];
  /** In place of all that the scan found. */
  startFolders?: string[];
}

export async function surveyOf(
  workspace: Workspace,
  scan: Scan,
  { named = [], offered = [], startFolders = scan.startFolders }: SurveyFiles,
): Promise<Survey> {
  // A named file may lie where the scan did not go, and be loaded from any folder above it.
  const above = named.flatMap((file) => workspace.chain(startFolderOf(file) ?? dirname(file)));
  const folders = new Set([...startFolders, ...above.filter((path) => isWithin(workspace.folder, path))]);
  const loads = loadsIn(workspace, folders);
  const survey: Survey = {
    workspace,
    scan,
    loads,
    clientDocuments: new Set(),
    prompts: new Map(),
    readers: new Map(),
  };
  for (const load of loads) for (const document of documentsOf(load)) survey.clientDocuments.add(document);
  const certain = new Set([...named, ...chosenFiles(workspace, scan, offered)]);
  for (const path of new Set([...certain, ...offered])) {
    const isTemplate = certain.has(path) || isTemplatePath(workspace.show(path));
    const document =
      isTemplate || SOURCE_FILE.test(path) || JSON_FILE.test(path) ? workspace.open(path) : undefined;
    if (document && !survey.clientDocuments.has(document)) await addPrompts(survey, document);
  }
  for (const document of new Set(loads.flatMap(promptFilesOf))) await addPrompts(survey, document);
  dropIncluded(survey.prompts);
  return survey;
}

/** Those that the `prompts` of their nearest settings match. */
function chosenFiles(workspace: Workspace, scan: Scan, offered: string[]): string[] {
  return [workspace.folder, ...scan.settingsFolders].flatMap((place) => {
    const settings = workspace.settingsAt(place);
    const { prompts: globs, folder = workspace.root } = settings;
    const files =
      globs.length > 0 ? [...scan.matching(folder, globs), ...offered.filter(matcherAt(folder, globs))] : [];
    return files.filter((file) => workspace.settingsAt(dirname(file)) === settings);
  });
}

/** A skill at the root is judged once, and not again for each of a thousand packages below it. */
function loadsIn(workspace: Workspace, folders: Iterable<string>): Load[] {
  const loads = new Map<string, Load>();
  for (const folder of folders) {
    for (const id of clientsInUse(workspace, folder)) {
      const higher = workspace.chain(folder).map((path) => loads.get(`${id} ${path}`));
      const above = higher.findLast(Boolean);
      const load = above ? new Load(above.client, workspace, folder, above) : loadOf(workspace, id, folder);
      loads.set(`${id} ${folder}`, load);
    }
  }
  return [...loads.values()];
}

/** The folder in which a client would be started to load a file, where the file's path tells. */
export function startFolderOf(file: string): string | undefined {
  const names = file.split('/');
  const index = names.findLastIndex(
    (name, at) => CLIENT_FILE.test(name) && !CLIENT_FILE.test(names[at - 1] ?? ''),
  );
  return index < 0 ? undefined : names.slice(0, index).join('/') || '/';
}

export function documentsOf({ always, onDemand, skipped, servers }: Load): Document[] {
  return [...always, ...onDemand, ...skipped, ...servers.values()].map(({ document }) => document);
}

/** What could not be read, the settings of the project's clients included. */
export function problemsOf({ workspace, loads }: Survey): Problem[] {
  const ofSettings = loads
    .flatMap(({ problems }) => problems)
    .filter(({ file }) => isWithin(workspace.root, file));
  return [
    ...workspace.problems,
    ...new Map(ofSettings.map((problem) => [problem.file + problem.message, problem])).values(),
  ];
}

/** A client's usual model. For a prompt, the one that it names, or else the one in the settings. */
export function modelOf(workspace: Workspace, context: Load | Prompt): string {
  return 'client' in context
    ? context.client.model
    : (context.model ?? workspace.settingsOf(context.document).promptModel);
}

function promptFilesOf({ onDemand }: Load): Document[] {
  return onDemand.filter(({ path }) => path.endsWith('.prompt.md')).map(({ document }) => document);
}

async function addPrompts({ workspace, prompts, readers }: Survey, document: Document): Promise<void> {
  const reader = await readerFor(workspace, document);
  if (!reader) return;
  readers.set(document, reader);
  try {
    const found = reader.read(document);
    if (found.length > 0) prompts.set(document, found);
  } catch (error) {
    workspace.leaveOut(document.file, error);
  }
}

/** An included template is judged at its place in the whole, and not by itself. */
function dropIncluded(prompts: Survey['prompts']): void {
  for (const [document, own] of prompts) {
    for (const passage of own.flatMap(({ pieces }) => passagesIn(pieces)))
      if (passage.document !== document && !SOURCE_FILE.test(passage.document.file))
        prompts.delete(passage.document);
  }
}
