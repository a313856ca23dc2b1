import type { TraceBuilder } from '../../reader/builder';
import { Conversation } from '../../reader/conversation';
import { defineFormat, type Folder, type Linker } from '../../reader/format';
import { asObject, asString, isObject } from '../../../basics/json';
import { bySession, type SessionMarks } from '../../reader/sessions';
import { extractRows, type Row } from './extract';
import { Rollout } from './rollout';

const ENVELOPES = new Set(['session_meta', 'response_item', 'turn_context', 'event_msg', 'compacted']);
/** The header of the first layout has an id, a time, instructions and, in a repository, `git`. */
const MOST_EARLY_FIELDS = 4;
const ROLLOUT_ID = /([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl$/;

const rollouts = defineFormat({
  id: 'codex',
  name: 'Codex',
  recognises(value) {
    if (!isObject(value)) return false;
    if (ENVELOPES.has(asString(value.type))) return isObject(value.payload);
    const isEarlyHeader = 'instructions' in value && 'timestamp' in value && 'id' in value;
    return value.record_type === 'state' || (isEarlyHeader && Object.keys(value).length <= MOST_EARLY_FIELDS);
  },
  nearMiss: (value) =>
    isObject(value) && value.type === 'thread.started'
      ? 'it is the output of codex exec --json, which does not hold the window. Open the rollout in ~/.codex/sessions'
      : undefined,
  extract: extractRows,
  createLinker: (builder) => new CodexLinker(builder),
});

export const codex = bySession(rollouts, rolloutSessions);

/** A header starts a session, unless a fork has copied it from one of its ancestors. */
function rolloutSessions(): SessionMarks {
  let lineage = new Set<unknown>();
  return {
    sessionOf({ type, payload }) {
      if (type !== 'session_meta') return '';
      const { id, forked_from_id: parentId } = asObject(payload);
      const isCopy = lineage.has(id);
      if (!isCopy) lineage = new Set([id]);
      if (parentId) lineage.add(parentId);
      return isCopy ? '' : asString(id);
    },
    isReply({ type, payload }) {
      const item = asObject(payload);
      return type === 'response_item' && (item.role === 'assistant' || 'call_id' in item);
    },
  };
}

/** A fork that holds no copy of its history. Its rows wait until its parent's file has been read. */
interface Waiting {
  parentId: string;
  endOrdinal: number;
  rows: Row[];
}

/** Sends each row to the linker of its file, and finds the files of sub-agents and of a fork's parent. */
class CodexLinker implements Linker<Row> {
  private readonly byFile = new Map<string, Rollout>();
  private readonly waiting = new Map<Rollout, Waiting>();
  /** The paths of other rollouts, by thread id. */
  private readonly paths = new Map<string, string>();
  private readonly askedFor = new Set<string>();

  constructor(private readonly builder: TraceBuilder) {
    this.byFile.set(builder.trace.file, new Rollout(builder, new Conversation(builder)));
  }

  link(row: Row): void {
    const rollout = this.byFile.get(row.source.file) ?? this.addRollout(row.source.file);
    const waiting = this.waiting.get(rollout);
    if (waiting) return void waiting.rows.push(row);
    const isFirst = !rollout.header;
    rollout.link(row);
    const base = isFirst && rollout.header?.base;
    if (base) this.waiting.set(rollout, { ...base, rows: [] });
  }

  async sideFiles(folder: Folder): Promise<string[]> {
    const unread = [...this.waiting.values()]
      .map(({ parentId }) => parentId)
      .filter((id) => !this.askedFor.has(id) && !this.rolloutOf(id));
    for (const id of unread) this.askedFor.add(id);
    const parents = await this.find(unread, folder);
    if (parents.length > 0) return parents;
    // A parent's file is read after its fork's, so the last to wait is the oldest.
    for (const [rollout, waiting] of [...this.waiting].reverse()) this.release(rollout, waiting);
    return this.find(
      [...this.byFile.values()].flatMap(({ spawned }) => [...spawned.keys()]),
      folder,
    );
  }

  private release(rollout: Rollout, { parentId, endOrdinal, rows }: Waiting): void {
    const parent = this.rolloutOf(parentId);
    const message = `This run is a fork of ${parentId}, whose file is missing. Its earlier history shows as unrecorded.`;
    if (parent) rollout.continueFrom(parent, endOrdinal);
    else this.builder.addNote({ file: rows[0]?.source.file ?? this.builder.trace.file, line: 1 }, message);
    this.waiting.delete(rollout);
    for (const row of rows) rollout.link(row);
  }

  private rolloutOf(threadId: string): Rollout | undefined {
    return [...this.byFile.values()].find(({ header }) => header?.id === threadId);
  }

  private addRollout(file: string): Rollout {
    const id = ROLLOUT_ID.exec(file)?.[1] ?? file;
    const parent = [...this.byFile.values()].find(({ spawned }) => spawned.has(id));
    const thread = parent && {
      id: `agent-${id}`,
      parentId: parent.conversation.thread.id,
      title: 'Sub-agent',
      spawnedByToolCallId: parent.spawned.get(id),
    };
    const rollout = new Rollout(this.builder, new Conversation(this.builder, thread ?? null), !thread);
    this.byFile.set(file, rollout);
    return rollout;
  }

  /** Most are filed under the same day. */
  private async find(threadIds: string[], folder: Folder): Promise<string[]> {
    for (const start of ['.', '../../..']) {
      if (threadIds.every((id) => this.paths.has(id))) break;
      for (const path of await folder.list(start, { recursive: start !== '.' })) {
        const id = ROLLOUT_ID.exec(path)?.[1];
        if (id && !this.paths.has(id)) this.paths.set(id, path);
      }
    }
    return threadIds.flatMap((id) => this.paths.get(id) ?? []);
  }
}
