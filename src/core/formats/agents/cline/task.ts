import { CLINE_FAMILY } from '../../../agents/cline';
import { asObject, asObjects, asString } from '../../../basics/json';
import type { TraceBuilder } from '../../reader/builder';
import { defineFormat, type Folder, type Linker } from '../../reader/format';
import { TaskCalls } from './task-calls';
import {
  environmentOf,
  extractTaskRows,
  isViewEntry,
  type Edit,
  type Row,
  type TaskMessage,
  type ViewEntry,
} from './task-rows';

const MAIN_FILES = ['api_conversation_history.json', 'ui_messages.json'];
const FILES = [...MAIN_FILES, 'context_history.json'];

/** A task of Cline 3, Roo Code or Kilo Code. Each of its files is a list, whose items come here one by one. */
export const clineTask = defineFormat({
  id: 'cline',
  name: 'Cline',
  recognises(value) {
    const item = asObject(value);
    if (item.role === 'assistant') return 'modelId' in asObject(item.modelInfo);
    const opening = asString(asObjects(item.content)[0]?.text);
    const isTask = item.ts !== undefined && /^<(?:task|user_message)>\n/.test(opening);
    return (
      isViewEntry(item) ||
      (item.role === 'user' && Array.isArray(item.content) && (isTask || environmentOf(item) !== ''))
    );
  },
  isMainFile: (name) => MAIN_FILES.includes(name),
  extract: extractTaskRows,
  createLinker: (builder) => new TaskLinker(builder),
});

/** The files say different things of one call, so nothing is known until all are read. */
class TaskLinker implements Linker<Row> {
  private readonly messages: TaskMessage[] = [];
  private readonly entries: ViewEntry[] = [];
  private readonly edits: Edit[] = [];

  constructor(private readonly builder: TraceBuilder) {}

  link(row: Row): void {
    if (row.type === 'message') this.messages.push(row);
    else if (row.type === 'entry') this.entries.push(row);
    else this.edits.push(row);
  }

  async sideFiles(folder: Folder): Promise<string[]> {
    return MAIN_FILES.includes(folder.fileName)
      ? (await folder.list('.')).filter((name) => FILES.includes(name))
      : [];
  }

  finish(): void {
    const { builder } = this;
    const [messages, entries, edits] = [
      this.messages.splice(0),
      this.entries.splice(0),
      this.edits.splice(0),
    ];
    builder.trace.format.name = agentName(builder.trace.file, messages, entries);
    for (const { kind, counts } of entries) {
      if (kind === 'uncalled' || kind === 'cut')
        builder.statePart({
          inputTokens: counts.input,
          outputTokens: counts.output,
          costUsd: counts.costUsd,
        });
    }
    const task = messages.length > 0 ? { messages, entries } : fromView(entries);
    new TaskCalls(builder, task.messages, task.entries, edits).addAll();
  }
}

/** Only the extension's folder tells Kilo Code from Roo Code, and only Roo's own fields tell those from Cline. */
function agentName(file: string, messages: TaskMessage[], entries: ViewEntry[]): string {
  const isRoo =
    entries.some((entry) => entry.isRoo) ||
    messages.some(({ cut, isReply, model }) => cut ?? (!isReply && model));
  const owner = CLINE_FAMILY.find(({ extensionId }) => file.toLowerCase().includes(extensionId));
  return owner?.name ?? (isRoo ? 'Roo Code' : 'Cline');
}

/** Without the messages' own file, each request's text and what was shown after it stand in for them. */
function fromView(all: ViewEntry[]): { messages: TaskMessage[]; entries: ViewEntry[] } {
  const messages: TaskMessage[] = [];
  const entries = all.map((entry) => {
    const shown = entry.shown();
    const last = messages.at(-1);
    const placed = { ...entry, lastIndex: messages.length - (entry.kind === 'request' ? 1 : 2) };
    if (shown && entry.kind === 'request') messages.push(shown, { ...shown, isReply: true, parts: [] });
    else if (shown && last?.parts.length === 0) messages[messages.length - 1] = shown;
    // The entry ahead of the first request is the task, which that repeats. It is alone when its text is read back.
    else if (shown && all.length === 1) messages.push(shown);
    return placed;
  });
  const unbilled = all.findLast(({ kind }) => kind === 'request' || kind === 'finish')?.counts.output === 0;
  return {
    messages: unbilled && messages.at(-1)?.parts.length === 0 ? messages.slice(0, -1) : messages,
    entries,
  };
}
