import type { Place } from '../core/model/block';
import type { ExportChoice } from '../core/views/export';
import type { AnthropicAccess, CountResult } from '../core/views/counting';
import type { CallRef } from '../core/model/finding';
import type { QueryName } from '../core/views/queries';
import type { RunList } from '../core/views/run';
import type { SourcePlace, TextRange } from '../core/views/source';
import type { RunSummary } from '../core/views/summary';
import type { TraceView } from '../core/views/call';
import type { AgentAdjustment } from '../core/model/policy';
import type { AppliedChange, SettingsPlan } from '../core/views/apply';

// Between the extension host and the engine process.

export interface SettingsOrigin {
  /** Where to look for `.ctxprof.json`. */
  folder: string | undefined;
  editorSettings: unknown;
}

export interface OpenedTrace {
  view: TraceView;
  /** Its own file and its side files. */
  files: string[];
  /** Of a file that holds several runs. */
  runTitles?: string[];
  showsCopies?: boolean;
  /** Changes whenever the answers to queries do. */
  revision: number;
  /** The findings are those of the revision before. A `changed` event follows, and with it the same revision's own. */
  areFindingsBehind?: boolean;
  /** When its agent was last seen at work. */
  activeMs: number;
}

export interface EngineApi {
  /** Of most files it reads only the head. */
  isTrace(params: { file: string }): boolean;
  /** Reads a trace, or what is new in it, and watches it until it is closed. */
  openTrace(params: { file: string; run?: number } & SettingsOrigin): OpenedTrace;
  closeTrace(params: { file: string }): void;
  /** Answers from the trace as `openTrace` last gave it. */
  query(params: { file: string; name: QueryName; params: unknown }): unknown;
  /** Reads a trace for its summary alone. */
  summarize(params: { file: string; run?: number } & SettingsOrigin): RunSummary;
  exportTrace(params: { file: string; choice: ExportChoice; target: string }): void;
  /** For the `promptModel` setting. Only with `access` does the text leave the machine. */
  countText(params: { text: string; access?: AnthropicAccess } & SettingsOrigin): CountResult;
  /** Has Anthropic count a call's request. The next `openTrace` shows the new sizes. */
  countCall(params: { file: string; at: CallRef; access: AnthropicAccess }): CountResult;
  /** Finds the workspace's runs, and watches for changes to them until `closeRuns`. */
  listRuns(params: {
    folders: string[];
    runFolders: unknown;
    editorStorage?: string;
    limit: number;
  }): RunList;
  /** It writes nothing. */
  planSettings(params: AgentAdjustment & { folder: string }): SettingsPlan;
  /** Refuses where a file has changed since the plan was made. */
  applySettings(params: SettingsPlan): void;
  undoSettings(params: { folder: string }): AppliedChange;
  closeRuns(params: object): void;
  /** The record at a line, laid out for reading. */
  recordText(params: { file: string; place: Place }): string;
  /** What a link selects: in the file, or with `isCopy` in its `recordText`. */
  sourceRange(params: { file: string; place: SourcePlace; isCopy: boolean }): TextRange | null;
}

export interface EngineEvents {
  progress: { file: string; share: number };
  changed: { file: string };
  runsChanged: object;
}
