import { fork, type ChildProcess } from 'node:child_process';
import { availableParallelism } from 'node:os';
import * as vscode from 'vscode';
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-jsonrpc/node';
import { InputError } from '../core/basics/input-error';
import type { EngineApi, EngineEvents } from '../protocol/engine';
import type { ProfileApi } from '../protocol/profile';
import type { PromptApi } from '../protocol/prompts';
import { fewCoreOptions } from '../protocol/node-options';
import { Peer, type ParamsOf, type ResultOf } from '../protocol/rpc';

export const ENGINE_STOPPED = 'The analysis process stopped, perhaps because it ran out of memory.';

type Api = EngineApi & PromptApi & ProfileApi;

interface Running {
  child: ChildProcess;
  peer: Peer<Api, EngineEvents>;
}

/** Heavy work runs in a process of its own, which starts when it is first needed and again if it dies. */
export class EngineClient implements vscode.Disposable {
  private running: Running | undefined;
  private readonly progress = new vscode.EventEmitter<EngineEvents['progress']>();
  private readonly changed = new vscode.EventEmitter<EngineEvents['changed']>();
  private readonly runsChanged = new vscode.EventEmitter<void>();
  private readonly stopped = new vscode.EventEmitter<void>();
  readonly onProgress = this.progress.event;
  readonly onChanged = this.changed.event;
  readonly onRunsChanged = this.runsChanged.event;
  /** All that the engine held is gone. */
  readonly onStopped = this.stopped.event;

  /** `program` decides which of the APIs it serves. */
  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly program: 'engine' | 'prompts' | 'profile' = 'engine',
  ) {}

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  async request<Name extends keyof Api>(
    name: Name,
    params: ParamsOf<Api[Name]>,
    token?: vscode.CancellationToken,
  ): Promise<ResultOf<Api[Name]>> {
    const running = (this.running ??= this.start());
    try {
      return await running.peer.request(name, params, token);
    } catch (error) {
      throw this.running === running ? error : new InputError(ENGINE_STOPPED);
    }
  }

  dispose(): void {
    this.running?.child.removeAllListeners('exit').kill();
  }

  private start(): Running {
    const script = vscode.Uri.joinPath(this.extensionUri, 'dist', `${this.program}.js`).fsPath;
    // Its output is dropped, so that a crash report cannot put a trace's text into a log.
    const child = fork(script, {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      // The option is documented for Node, as a remote editor has it, and not for Electron.
      execArgv: process.versions.electron ? [] : fewCoreOptions(availableParallelism()),
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const peer = new Peer<Api, EngineEvents>(
      createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child)),
    );
    peer.on('progress', (event) => this.progress.fire(event));
    peer.on('changed', (event) => this.changed.fire(event));
    peer.on('runsChanged', () => this.runsChanged.fire());
    peer.connection.listen();
    const stop = (): void => {
      if (this.running?.child !== child) return;
      this.running = undefined;
      child.kill();
      peer.connection.dispose();
      this.stopped.fire();
    };
    child.on('exit', stop).on('error', stop);
    return { child, peer };
  }
}
