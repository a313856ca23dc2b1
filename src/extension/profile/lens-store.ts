import * as vscode from 'vscode';
import { LENS_DAYS, type LensFacts } from '../../core/views/profile-view';
import { EngineClient } from '../engine-client';
import { configuration, onSettingsChanged } from '../settings';
import { scanRequestOf } from './scan-request';

const HAS_PROFILE_KEY = 'hasProfile';
/** A guess. A month's figures hardly move in less. */
const FRESH_MS = 10 * 60_000;

const NO_FACTS: LensFacts = { setup: [], rules: [], files: [] };

/** The figures of the lenses. A process reads them in the background, and then ends. */
export class LensStore implements vscode.Disposable {
  private facts: LensFacts | undefined;
  private readAtMs = -Infinity;
  private engine: EngineClient | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscription = onSettingsChanged(() => this.expire());
  readonly onDidChange = this.changed.event;

  constructor(private readonly context: vscode.ExtensionContext) {}

  /**
   * What is known now. Newer figures follow with `onDidChange`. Opening any source file must not start a first
   * reading of a month of runs: only a file of the set-up does, or a look at the profile.
   */
  current(isSetupFile: boolean): LensFacts | undefined {
    if (!configuration().get('profile.lenses', true)) return undefined;
    const isWanted = isSetupFile || this.context.workspaceState.get(HAS_PROFILE_KEY, false);
    if (isWanted && !this.engine && Date.now() - this.readAtMs > FRESH_MS) void this.read();
    return this.facts;
  }

  /** The tab has just read the runs, so a lens must not show older figures beside it. */
  noteProfile(): void {
    void this.context.workspaceState.update(HAS_PROFILE_KEY, true);
    this.expire();
  }

  dispose(): void {
    this.engine?.dispose();
    this.subscription.dispose();
    this.changed.dispose();
  }

  private expire(): void {
    this.readAtMs = -Infinity;
    this.changed.fire();
  }

  /** A failure shows no lens. The profile's tab names its cause. */
  private async read(): Promise<void> {
    const { extensionUri, storageUri } = this.context;
    const engine = (this.engine = new EngineClient(extensionUri, 'profile'));
    const before = JSON.stringify(this.facts ?? NO_FACTS);
    this.readAtMs = Date.now();
    this.facts = await engine
      .request('scanRuns', scanRequestOf({ scope: 'workspace', paths: [], days: LENS_DAYS }, storageUri))
      .then(() => engine.request('lensFacts', {}))
      .catch(() => undefined);
    engine.dispose();
    this.engine = undefined;
    const hasExpiredMeanwhile = this.readAtMs === -Infinity;
    // The editor asks every extension for its lenses again, so it is told only of a change.
    if (hasExpiredMeanwhile || JSON.stringify(this.facts ?? NO_FACTS) !== before) this.changed.fire();
  }
}
