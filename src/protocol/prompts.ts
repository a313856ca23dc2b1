import type { Fix, PromptChoice, PromptFileView, PromptFinding } from '../core/views/prompts';
import type { AnthropicAccess, CountResult } from '../core/views/counting';
import type { Problem } from '../core/model/trace';
import type { EngineApi } from './engine';

// Between the extension host and the process that checks prompt files. It is a process of its
// own, so that a large trace never delays a diagnostic.

export interface PromptChoices {
  startUp: PromptChoice;
  /** For templates, source and tool lists. */
  promptModel?: string;
}

export interface CheckRequest {
  folder: string;
  /** False for the folder of a lone file, which may be the user's whole home. */
  isWorkspace: boolean;
  editorSettings: unknown;
  isTrusted: boolean;
  /** Those that may be prompts or part of one. A text is given where it is not saved, and the cursor's line where it is shown. */
  open: { file: string; text?: string; line?: number }[];
  choices: PromptChoices;
  /** The files and folders that have come or gone since the last check. */
  changedPaths?: string[];
  /** Only the text of open files has changed, so the packages of a monorepo that hold none of them may wait. */
  isTyping?: boolean;
}

export interface CheckResult {
  findings: PromptFinding[];
  /** What could not be checked. */
  problems: Problem[];
  /** Of the open files that are prompts. */
  views: PromptFileView[];
  /** Some packages have waited, and keep their findings until a check without `isTyping`. */
  isPartial: boolean;
  /** An edit of one of these may change the result. */
  readFiles: string[];
  /** The folders of the repository that matter and lie outside the one that is open. */
  outerFolders: string[];
}

/** `openTrace` gives the context of a prompt file as the last check found it. */
export interface PromptApi extends Pick<EngineApi, 'openTrace' | 'closeTrace' | 'query'> {
  checkPrompts(params: CheckRequest): CheckResult;
  /** Starts or contacts the server. Later checks know its tools. */
  measureServer(params: { key: string }): void;
  /** Has Anthropic count the context that a file is shown in. Later checks use the counts. */
  countPrompt(params: { file: string; access: AnthropicAccess }): CountResult;
  /** A check gives its findings without them. */
  findFixes(params: { finding: PromptFinding }): Fix[];
  /** The settings file as it would be with the finding silenced. */
  silenceFinding(params: { finding: PromptFinding; open: CheckRequest['open'] }): {
    file: string;
    text: string;
  };
}
