import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { ProfileItem } from '../../core/views/profile';
import type { ProfileChoice } from '../../core/views/profile-view';
import type { ProfileState } from '../../protocol/profile';
import { messageOf } from '../../protocol/rpc';
import { EngineClient } from '../engine-client';
import { scanRequestOf } from './scan-request';

/** The first runs are drawn at once. Later pictures come more slowly, since each takes time from the reading. */
const PAINT_PAUSE_MS = { first: 150, later: 1500 };

/** The profile that the tab shows, and how far its runs have been read. */
export class ShownProfile implements vscode.Disposable {
  state: ProfileState;
  readonly engine: EngineClient;
  private reading: vscode.CancellationTokenSource | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly context: vscode.ExtensionContext,
    choice: ProfileChoice,
  ) {
    this.engine = new EngineClient(context.extensionUri, 'profile');
    this.state = { choice, status: 'reading' };
    void this.refresh();
  }

  choose(part: Partial<ProfileChoice>): void {
    const choice = { ...this.state.choice, ...part };
    if (JSON.stringify(choice) === JSON.stringify(this.state.choice)) return;
    this.state = { choice, status: 'reading' };
    void this.refresh();
  }

  ask(subject: ProfileItem): void {
    this.update({ asked: { subject, number: Date.now() } });
  }

  /** A picture that is already whole stays until the new one is. */
  async refresh(): Promise<void> {
    this.reading?.cancel();
    const { token } = (this.reading = new vscode.CancellationTokenSource());
    const isWhole = this.state.status === 'done' && this.state.view !== undefined;
    this.update({ status: 'reading', failure: undefined });
    try {
      const request = scanRequestOf(this.state.choice, this.context.storageUri);
      const scan = this.engine.request('scanRuns', request, token).then(() => true);
      for (let isDone = false; !isDone && !token.isCancellationRequested;) {
        const pauseMs = this.state.view?.profile.runCount ? PAINT_PAUSE_MS.later : PAINT_PAUSE_MS.first;
        isDone = await (isWhole ? scan : Promise.race([scan, sleep(pauseMs, false)]));
        const view = await this.engine.request('profileView', {});
        if (!token.isCancellationRequested) this.update({ view, status: isDone ? 'done' : 'reading' });
      }
    } catch (error) {
      if (!token.isCancellationRequested)
        this.update({ status: 'done', view: undefined, failure: messageOf(error) });
    }
  }

  /** What has been read stays in view. */
  async cancel(): Promise<void> {
    const { reading } = this;
    reading?.cancel();
    const view = await this.engine.request('profileView', {}).catch(() => undefined);
    if (this.reading === reading) this.update({ status: 'cancelled', view });
  }

  dispose(): void {
    this.reading?.cancel();
    this.engine.dispose();
    this.changed.dispose();
  }

  private update(part: Partial<ProfileState>): void {
    this.state = { ...this.state, ...part };
    this.changed.fire();
  }
}
