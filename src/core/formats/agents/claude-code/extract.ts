import { asKeyword, asObject, asObjects, asString, asTimeMs, type JsonObject } from '../../../basics/json';
import { partsOf } from '../../../messages/drafts';
import type { Source } from '../../../model/block';
import type { TraceRecord } from '../../reader/format';
import { contentOf, sentResultsOf } from './extract-content';
import { requestRowOf, shapeRowOf } from './request-rows';
import type { NodeRow, Row, SideCallRow } from './rows';
import { statedTotalOf } from './stated-total';

export const SIDE_CALLS_SUFFIX = 'calls.jsonl.record';

export function extractRows({ value, source }: TraceRecord): Row[] {
  const record = asObject(value);
  if (source.file.endsWith(SIDE_CALLS_SUFFIX)) return sideCallRows(record, source);
  // Nearly every type is already in lower case, and changing case is slow.
  const row = rowOf(record.type, record, source) ?? rowOf(asKeyword(record.type), record, source);
  return row ? [row] : [];
}

function rowOf(type: unknown, record: JsonObject, source: Source): Row | undefined {
  switch (type) {
    case 'assistant':
    case 'user':
    case 'progress':
    case 'attachment':
    case 'system':
      return nodeRowOf(type, record, source);
    case 'api-request':
      return requestRowOf(record, source);
    case 'api-request-shape':
      return shapeRowOf(record, source);
    case 'api-request-blob':
      return { type: 'sentResults', source, results: sentResultsOf(record) };
    case 'cost-state':
      return { type: 'total', source, total: statedTotalOf(record) };
    case 'custom-title':
    case 'ai-title': {
      const title = asString(record.customTitle ?? record.aiTitle);
      return { type: 'title', source, title, isCustom: type === 'custom-title' };
    }
    default:
      return undefined;
  }
}

export function nodeRowOf(type: string, record: JsonObject, source: Source): NodeRow {
  const content = contentOf(type, record, source);
  const { parentUuid, agentId } = record;
  const isCompaction = content.type === 'compaction';
  return {
    type: 'node',
    source,
    uuid: asString(record.uuid),
    parentUuid: isCompaction
      ? asString(record.logicalParentUuid)
      : parentUuid === null
        ? null
        : asString(parentUuid),
    isSidechain: record.isSidechain === true,
    agentId: agentId === undefined ? undefined : asString(agentId),
    sessionId: asString(record.sessionId),
    workingFolder: asString(record.cwd),
    timeMs: content.type === 'nothing' ? null : asTimeMs(record.timestamp),
    marksResume: content.type !== 'reply' && marksResume(type, record),
    content,
  };
}

/** No record says that a session was resumed. An exit that more calls follow shows it, and so does a start-up hook. */
function marksResume(type: string, record: JsonObject): boolean {
  if (type === 'user') return asString(asObject(record.message).content).startsWith('<command-name>/exit<');
  return asObject(record.attachment ?? record.data).hookName === 'SessionStart:resume';
}

function sideCallRows(record: JsonObject, source: Source): SideCallRow[] {
  const { sent, came, source: purpose } = asObject(record.attachment);
  const rows: SideCallRow[] = [];
  if (sent) {
    const { model, from } = asObject(sent);
    const lastUuid = asString(asObjects(asObject(from).runs)[0]?.last);
    rows.push({
      type: 'sideRequest',
      source,
      model: asString(model),
      timeMs: asTimeMs(record.timestamp),
      lastUuid,
    });
  }
  if (came) {
    const response = asObject(came);
    const id = asString(response.requestId) || `side-call-${source.line}`;
    rows.push({ type: 'sideResponse', source, id, purpose: asString(purpose), response });
  }
  const texts = partsOf(asObject(record.message).content).map((part) => asString(part.text));
  return [...rows, { type: 'sidePrompt', source, texts }];
}
