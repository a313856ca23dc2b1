import type { TraceBuilder } from '../../reader/builder';
import type { Folder, Format, Reader, TraceRecord } from '../../reader/format';
import { asCount, asObject, asString, isObject, type JsonObject } from '../../../basics/json';
import { bySession } from '../../reader/sessions';
import { Session } from './session';
import { transcriptSessions } from './session-marks';
import { SideCalls } from './side-calls';
import { statedTotalOf } from './stated-total';
import { Transcript } from './transcript';

/** Record types that only Claude Code writes, and that can fill the head of a file. */
const OWN_TYPES = new Set([
  'file-history-snapshot',
  'queue-operation',
  'api-request-route',
  'permission-mode',
]);
const SIDE_CALLS_FILE = /calls\.jsonl\.record$/;
const AGENT_FILE = /(?:^|\/)agent-([^/]+)\.jsonl$/;

const transcripts: Format = {
  id: 'claude-code',
  name: 'Claude Code',
  recognises(value) {
    if (!isObject(value) || typeof value.type !== 'string') return false;
    return OWN_TYPES.has(value.type) || 'parentUuid' in value || 'leafUuid' in value;
  },
  createReader: (builder) => new ClaudeCodeReader(builder),
};

export const claudeCode = bySession(transcripts, transcriptSessions);

/** Sends each record to the reader of its file, and finds the files of the session's sub-agents. */
class ClaudeCodeReader implements Reader {
  private readonly session: Session;
  private readonly main: Transcript;
  private readonly readers = new Map<string, Transcript | SideCalls>();
  private readonly sessionIds = new Set<string>();
  /** The session of each sub-agent file that lies beside the transcript. */
  private readonly siblingSessions = new Map<string, string>();
  private hasCustomTitle = false;
  private isSubAgentFile: boolean | undefined;

  constructor(private readonly builder: TraceBuilder) {
    this.session = new Session(builder);
    this.main = new Transcript(this.session, true);
    this.readers.set(builder.trace.file, this.main);
  }

  read({ value, source }: TraceRecord): void {
    const record = asObject(value);
    const reader = this.readerOf(source.file);
    if (reader === this.main) this.noteSession(record);
    if (typeof record.cwd === 'string') this.session.workingFolder = record.cwd;
    reader.read(record, source);
  }

  async sideFiles(folder: Folder): Promise<string[]> {
    if (this.isSubAgentFile !== false) return [];
    const stem = folder.fileName.replace(/\.[^.]*$/, '');
    const nested: string[] = [];
    for (const name of new Set([stem, ...this.sessionIds])) {
      nested.push(...(await folder.list(`${name}/subagents`, { recursive: true })));
    }
    const agents = await this.parentsFirst(
      nested.filter((path) => AGENT_FILE.test(path)),
      folder,
    );
    return [
      ...(await this.siblings(folder)),
      ...agents,
      ...nested.filter((path) => SIDE_CALLS_FILE.test(path)),
    ];
  }

  private readerOf(file: string): Transcript | SideCalls {
    let reader = this.readers.get(file);
    if (!reader) {
      reader = SIDE_CALLS_FILE.test(file)
        ? new SideCalls(this.session, this.main)
        : new Transcript(this.session, false);
      this.readers.set(file, reader);
    }
    return reader;
  }

  private noteSession(record: JsonObject): void {
    if ('parentUuid' in record) {
      this.isSubAgentFile ??= record.isSidechain === true && record.agentId !== undefined;
      if (typeof record.sessionId === 'string') this.sessionIds.add(record.sessionId);
    }
    if (record.type === 'cost-state') this.builder.stateTotal(statedTotalOf(record));
    if (record.type === 'custom-title') this.hasCustomTitle = true;
    else if (record.type !== 'ai-title' || this.hasCustomTitle) return;
    this.builder.trace.title = asString(record.customTitle ?? record.aiTitle) || null;
  }

  /** Version 2.0 keeps the sub-agents of all sessions in one folder. */
  private async siblings(folder: Folder): Promise<string[]> {
    const paths = (await folder.list('.')).filter(
      (path) => AGENT_FILE.test(path) && path !== folder.fileName,
    );
    for (const path of paths) {
      if (!this.siblingSessions.get(path))
        this.siblingSessions.set(path, asString(asObject(await folder.firstRecord(path)).sessionId));
    }
    return paths.filter((path) => this.sessionIds.has(this.siblingSessions.get(path) ?? ''));
  }

  /** A sub-agent can start another, whose launch must have been read before it. */
  private async parentsFirst(paths: string[], folder: Folder): Promise<string[]> {
    const depths = new Map<string, number>();
    for (const path of paths) {
      const meta = asObject(await folder.firstRecord(path.replace(/\.jsonl$/, '.meta.json')));
      this.session.noteAgent(AGENT_FILE.exec(path)?.[1] ?? '', asString(meta.toolUseId));
      depths.set(path, asCount(meta.spawnDepth));
    }
    return paths.toSorted((a, b) => (depths.get(a) ?? 0) - (depths.get(b) ?? 0));
  }
}
