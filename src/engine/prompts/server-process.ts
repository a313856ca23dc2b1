import { spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import spawn from 'cross-spawn';
import type { Launch } from '../../core/prompts/clients/launch';
import { attempt } from '../attempt';
import { ReadBuffer, serializeMessage } from './mcp-sdk';

/** The time that a server has to end by itself, as in the SDK's own transport. */
const GRACE_MS = 2000;
const IS_WINDOWS = process.platform === 'win32';

/**
 * An MCP server on standard input and output. The SDK's transport ends only the process that it started,
 * which is often `sh` or `npx`. This one ends all that the server started too.
 */
export class ServerProcess implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  private child: ChildProcess | undefined;
  private readonly buffer = new ReadBuffer();
  private readonly kill = (): void => this.signalAll('SIGKILL');

  constructor(private readonly launch: Launch) {}

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.launch;
    // What a server prints may hold secrets. Detached, it leads a process group of its own.
    const child = spawn(command, args, {
      env,
      cwd,
      stdio: ['pipe', 'pipe', 'ignore'],
      detached: !IS_WINDOWS,
      windowsHide: true,
    });
    this.child = child;
    process.on('exit', this.kill);
    child.on('close', () => this.onclose?.());
    for (const source of [child, child.stdin]) source?.on('error', (error: Error) => this.onerror?.(error));
    child.stdout?.on('data', (chunk: Buffer) => this.receive(chunk));
    await once(child, 'spawn');
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin?.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    const { child } = this;
    if (child?.pid && child.exitCode === null && child.signalCode === null) {
      const ended = once(child, 'exit');
      this.signalAll('SIGTERM');
      await Promise.race([ended, delay(GRACE_MS, undefined, { ref: false })]);
      this.kill();
      await ended;
    } else this.kill();
    this.child = undefined;
    child?.stdout?.destroy();
    process.off('exit', this.kill);
  }

  private receive(chunk: Buffer): void {
    attempt(() => this.buffer.append(chunk));
    // A line that is no message, such as a greeting, gives undefined and is passed over. Null is the end.
    for (let message; (message = attempt(() => this.buffer.readMessage())) !== null;)
      if (message) this.onmessage?.(message);
  }

  private signalAll(signal: NodeJS.Signals): void {
    const { pid, exitCode } = this.child ?? {};
    if (!pid) return;
    if (!IS_WINDOWS) attempt(() => process.kill(-pid, signal));
    // Windows gives the id of an ended process to another.
    else if (exitCode === null)
      spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    this.child?.kill(signal);
  }
}
