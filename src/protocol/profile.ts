import type { Page } from '../core/views/inspector';
import type { RunPlace, RunRef, RunShare, ProfileItem } from '../core/views/profile';
import type { LensFacts, ProfileChoice, ProfileView } from '../core/views/profile-view';
import type { SettingsOrigin } from './engine';
import type { AgentAdjustment } from '../core/model/policy';

export interface ScanRequest extends SettingsOrigin {
  choice: ProfileChoice;
  folders: string[];
  runFolders: unknown;
  editorStorage?: string;
  usesIndex: boolean;
}

/** Between the extension host and a process that holds one profile. */
export interface ProfileApi {
  /** Takes the place of the scan before, and ends when every run is read. */
  scanRuns(params: ScanRequest): void;
  /** Of the runs that are read so far, as are the answers below. */
  profileView(params: object): ProfileView;
  /** With no subject, all runs. */
  runsBehind(params: { subject: ProfileItem | null; byTokens: boolean; count: number }): Page<RunShare>;
  lensFacts(params: object): LensFacts;
  exportProfile(params: { hasText: boolean; target: string }): void;
  clearIndex(params: object): number;
}

export interface ProfileState {
  choice: ProfileChoice;
  status: 'reading' | 'done' | 'cancelled';
  view?: ProfileView;
  failure?: string;
  /** What a lens asked to see. Each request has another number. */
  asked?: { subject: ProfileItem; number: number };
}

export type ProfileAction = 'refresh' | 'cancel' | 'export' | 'chooseFiles' | 'undo';

/** Between the profile's webview and the extension host. */
export interface ProfileHostApi extends Pick<ProfileApi, 'runsBehind'> {
  state(params: object): ProfileState;
  /** A webview cannot name files. With `named`, those that were chosen last stay. */
  choose(params: Pick<ProfileChoice, 'scope' | 'days'>): void;
  openRun(params: RunRef & { place?: RunPlace }): void;
  /** Shows the diff, and asks. */
  apply(params: AgentAdjustment): void;
  act(params: { action: ProfileAction }): void;
}
