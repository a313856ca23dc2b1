import type { CallRef } from '../core/model/finding';
import type { PromptChoice } from '../core/views/prompts';
import type { QueryName } from '../core/views/queries';
import type { Policy } from '../core/views/replay';
import type { SourcePlace } from '../core/views/source';
import type { RunSummary } from '../core/views/summary';
import type { TraceView } from '../core/views/call';
import type { AgentAdjustment } from '../core/model/policy';

// Between a webview and the extension host. A webview can ask for nothing that is not listed here.

/** A block that the profile asked to see. Each request has another number. */
export interface AskedBlock {
  id: number | null;
  number: number;
}

export interface ReadyState {
  status: 'ready';
  trace: TraceView;
  revision: number;
  /** The selected call, which the panel shares with the inspector that was used last. */
  at: CallRef;
  /** The inspector's tab. The panel may choose it before it opens the inspector. */
  tab?: string;
  /** For What if to take over. It is gone with the next `selectTab`. */
  offeredPolicy?: Policy;
  askedBlock?: AskedBlock;
  /** The run that the inspector puts beside this one. */
  comparedFile?: string;
  comparedRun?: number;
  /** The file was written to a moment ago. */
  isLive: boolean;
}

export type ViewState =
  | { status: 'empty' }
  | { status: 'loading'; fileName: string; share: number }
  | { status: 'failed'; message: string }
  | ReadyState;

export type ViewAction =
  | 'cancel'
  | 'retry'
  | 'chooseTrace'
  | 'chooseRun'
  | 'chooseComparedRun'
  | 'openExample'
  | 'openWalkthrough'
  | 'inspect'
  | 'compare'
  | 'export';

export interface HostApi {
  state(params: object): ViewState;
  query(params: { name: QueryName; params: unknown }): unknown;
  selectCall(params: CallRef): void;
  selectTab(params: { tab: string; offeredPolicy?: Policy }): void;
  comparedRun(params: object): RunSummary;
  /** An empty model asks the user for one. */
  choosePrompt(params: PromptChoice): void;
  openSource(params: SourcePlace): void;
  /** Stops tracking a text, or marks a sentence as no rule. */
  dismissRule(params: { quote: string; isTracked: boolean }): void;
  /** Shows the diff, and asks. */
  apply(params: AgentAdjustment): void;
  copy(params: { text: string }): void;
  act(params: { action: ViewAction }): void;
}

export interface HostEvents {
  state: ViewState;
}
