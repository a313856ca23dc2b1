import type { TraceBuilder } from '../../reader/builder';
import { defineFormat, type Folder, type Linker } from '../../reader/format';
import { asCount, asString, isObject } from '../../../basics/json';
import { remember } from '../../../basics/remember';
import { bySession } from '../../reader/sessions';
import { extractRows, SIDE_CALLS_SUFFIX } from './extract';
import type { Row } from './rows';
import { Session } from './session';
import { transcriptSessions } from './session-marks';
import { SideCalls } from './side-calls';
import { Transcript } from './transcript';

/** Record types that only Claude Code writes, and that can fill the head of a file. */
const OWN_TYPES = new Set([
  'file-history-snapshot',
  'queue-operation',
  'api-request-route',
  'permission-mode',
]);
const AGENT_FILE = /(?:^|\/)agent-([^/]+)\.jsonl$/;

const transcripts = defineFormat({
  id: 'claude-code',
  name: 'Claude Code',
  recognises(value) {
    if (!isObject(value) || typeof value.type !== 'string') return false;
    return OWN_TYPES.has(value.type) || 'parentUuid' in value || 'leafUuid' in value;
  },
  // A second copy of each result, for Claude Code's own screen. It is a third of a transcript's bytes.
  unusedMember: { name: 'toolUseResult', unlessHolding: 'agentId' },
  extract: extractRows,
  createLinker: (builder) => new ClaudeCodeLinker(builder),
});

export const claudeCode = bySession(transcripts, transcriptSessions);

/** Sends each row to the linker of its file, and finds the files of the session's sub-agents. */
class ClaudeCodeLinker implements Linker<Row> {
  private readonly session: Session;
  private readonly main: Transcript;
  private readonly linkers = new Map<string, Transcript | SideCalls>();
  private readonly sessionIds = new Set<string>();
  /** Of each sub-agent file whose description has been read. */
  private readonly spawnDepths = new Map<string, number>();
  private sessionId = '';
  private hasCustomTitle = false;
  private isSubAgentFile: boolean | undefined;

  constructor(private readonly builder: TraceBuilder) {
    this.session = new Session(builder);
    this.main = new Transcript(this.session, true);
  }

  link(row: Row): void {
    const { file } = row.source;
    if (file !== this.builder.trace.file) return this.linkerOf(file).link(row);
    this.noteSession(row);
    this.main.link(row);
  }

  async sideFiles(folder: Folder): Promise<string[]> {
    if (this.isSubAgentFile !== false) return [];
    const stem = folder.fileName.replace(/\.[^.]*$/, '');
    const nested: string[] = [];
    for (const name of new Set([stem, ...this.sessionIds])) {
      nested.push(...(await folder.list(`${name}/subagents`, { recursive: true })));
    }
    const agents = await this.parentsFirst(nested, folder);
    return [
      ...(await this.siblings(folder)),
      ...agents,
      ...nested.filter((path) => path.endsWith(SIDE_CALLS_SUFFIX)),
    ];
  }

  private linkerOf(file: string): Transcript | SideCalls {
    return remember(this.linkers, file, () =>
      file.endsWith(SIDE_CALLS_SUFFIX)
        ? new SideCalls(this.session, this.main)
        : new Transcript(this.session, false),
    );
  }

  private noteSession(row: Row): void {
    if (row.type === 'node') {
      this.isSubAgentFile ??= row.isSidechain && row.agentId !== undefined;
      if (row.sessionId && row.sessionId !== this.sessionId)
        this.sessionIds.add((this.sessionId = row.sessionId));
    } else if (row.type === 'total') this.builder.stateTotal(row.total);
    else if (row.type === 'title' && (row.isCustom || !this.hasCustomTitle)) {
      this.hasCustomTitle = row.isCustom;
      this.builder.trace.title = row.title || null;
    }
  }

  /** Version 2.0 keeps the sub-agents of all sessions in one folder. */
  private async siblings(folder: Folder): Promise<string[]> {
    const bySession = await folder.filesBy('sessionId', AGENT_FILE);
    const paths = [...this.sessionIds].flatMap((id) => bySession.get(id) ?? []);
    return paths.filter((path) => path !== folder.fileName).sort();
  }

  /** A sub-agent can start another, whose launch must have been read before it. */
  private async parentsFirst(listed: string[], folder: Folder): Promise<string[]> {
    const depths = this.spawnDepths;
    const paths = listed.filter((path) => AGENT_FILE.test(path));
    const present = new Set(listed);
    for (const path of paths.filter((each) => !depths.has(each))) {
      const metaPath = path.replace(/\.jsonl$/, '.meta.json');
      const meta = present.has(metaPath) && (await folder.firstRecord(metaPath));
      if (!isObject(meta)) continue;
      this.session.noteAgent(AGENT_FILE.exec(path)?.[1] ?? '', asString(meta.toolUseId));
      depths.set(path, asCount(meta.spawnDepth));
    }
    return paths.toSorted((a, b) => (depths.get(a) ?? 0) - (depths.get(b) ?? 0));
  }
}
