import { fork, type ChildProcess } from 'node:child_process';
import * as vscode from 'vscode';
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-jsonrpc/node';
import { InputError } from '../core/model/input-error';
import type { EngineApi, EngineEvents } from '../protocol/engine';
import { Peer, type ParamsOf, type ResultOf } from '../protocol/rpc';

export const ENGINE_STOPPED = 'The analysis process stopped, perhaps because it ran out of memory.';

interface Running {
  child: ChildProcess;
  peer: Peer<EngineApi, EngineEvents>;
}

/** Heavy work runs in a process of its own, which starts when it is first needed and again if it dies. */
export class EngineClient implements vscode.Disposable {
  private running: Running | undefined;
  private readonly progress = new vscode.EventEmitter<EngineEvents['progress']>();
  private readonly changed = new vscode.EventEmitter<EngineEvents['changed']>();
  private readonly stopped = new vscode.EventEmitter<void>();
  readonly onProgress = this.progress.event;
  readonly onChanged = this.changed.event;
  /** All that the engine held is gone. */
  readonly onStopped = this.stopped.event;

  constructor(private readonly extensionUri: vscode.Uri) {}

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  async request<Name extends keyof EngineApi>(
    name: Name,
    params: ParamsOf<EngineApi[Name]>,
    token?: vscode.CancellationToken,
  ): Promise<ResultOf<EngineApi[Name]>> {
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
    const script = vscode.Uri.joinPath(this.extensionUri, 'dist', 'engine.mjs').fsPath;
    // Its output is dropped, so that a crash report cannot put a trace's text into a log.
    const child = fork(script, {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const peer = new Peer<EngineApi, EngineEvents>(
      createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child)),
    );
    peer.on('progress', (event) => this.progress.fire(event));
    peer.on('changed', (event) => this.changed.fire(event));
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
