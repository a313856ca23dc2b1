import type { BlockKind } from '../../../model/block';
import type { Layer } from '../../../model/layers';
import { sameInAll } from '../../../model/tokens';
import type { BlockDraft } from '../../../messages/block-draft';
import { asObject, asObjects, asString, asStrings, asText, type JsonObject } from '../../../basics/json';
import { draftsOfPart } from '../../../messages/anthropic-content';
import { partsOf } from '../../../messages/drafts';
import type { ContentContext } from '../../../messages/shape';
import { relativeTo } from '../../../basics/file-name';
import { userTextDraft } from './user-text';

// The newest versions record the text that an attachment became. Older ones record only the data
// behind it, so that data stands for the text, and the wording around it is a fixed estimate.

interface AttachmentKind {
  layer: Layer;
  label: string;
  kind?: BlockKind;
  lists?: BlockDraft['lists'];
  /** Undefined where the attachment is not sent. */
  data?: (attachment: JsonObject) => string | undefined;
  wordingTokens?: number;
}

const field =
  (key: string) =>
  (attachment: JsonObject): string =>
    asString(attachment[key]);
const lines =
  (key: string) =>
  (attachment: JsonObject): string =>
    asStrings(attachment[key]).join('\n');
const noData = (): string => '';

function taskList({ content }: JsonObject): string {
  const line = (task: JsonObject): string =>
    `#${asString(task.id)}. [${asString(task.status)}] ${asString(task.subject ?? task.content)}`;
  return asObjects(content).map(line).join('\n');
}

function diagnostics({ files }: JsonObject): string {
  const entry = ({ range, message, code, source }: JsonObject): string => {
    const { line, character } = asObject(asObject(range).start);
    return `  * [Line ${asText(line)}:${asText(character)}] ${asString(message)} [${asText(code)}] (${asString(source)})`;
  };
  const entries = (file: JsonObject): string[] => [
    `${asString(file.uri).replace(/^.*\//, '')}:`,
    ...asObjects(file.diagnostics).map(entry),
  ];
  return asObjects(files).flatMap(entries).join('\n');
}

/** Only these two hooks' output reaches the model. */
function hookOutput({ hookEvent, content }: JsonObject): string | undefined {
  return hookEvent === 'SessionStart' || hookEvent === 'UserPromptSubmit'
    ? asString(content) || undefined
    : undefined;
}

const fileText = ({ content }: JsonObject): string => asString(asObject(asObject(content).file).content);
const memoryText = ({ content }: JsonObject): string => asString(asObject(content).content);
const skillTexts = ({ skills }: JsonObject): string => asObjects(skills).map(field('content')).join('\n');

/** A fixed estimate like those below, of the reminder around a message that was queued. */
const QUEUED_WORDING_TOKENS = 52;

const KINDS = new Map<string, AttachmentKind>([
  [
    'skill_listing',
    { layer: 'memory', label: 'Skill listing', lists: 'skill', data: field('content'), wordingTokens: 30 },
  ],
  ['invoked_skills', { layer: 'memory', label: 'Skills in use', data: skillTexts, wordingTokens: 40 }],
  ['nested_memory', { layer: 'memory', label: '', data: memoryText, wordingTokens: 30 }],
  ['instructions', { layer: 'memory', label: 'Instruction files' }],
  [
    'deferred_tools_delta',
    {
      layer: 'tools',
      label: 'Names of deferred tools',
      lists: 'tool',
      data: lines('addedLines'),
      wordingTokens: 80,
    },
  ],
  [
    'agent_listing_delta',
    { layer: 'tools', label: 'Agent listing', lists: 'agent', data: lines('addedLines'), wordingTokens: 60 },
  ],
  [
    'mcp_instructions_delta',
    {
      layer: 'system',
      label: 'MCP server instructions',
      lists: 'server',
      data: lines('addedBlocks'),
      wordingTokens: 45,
    },
  ],
  [
    'task_reminder',
    { layer: 'system', kind: 'plan', label: 'Task list reminder', data: taskList, wordingTokens: 145 },
  ],
  [
    'todo_reminder',
    { layer: 'system', kind: 'plan', label: 'Task list reminder', data: taskList, wordingTokens: 110 },
  ],
  ['hook_success', { layer: 'system', label: 'Hook output', data: hookOutput, wordingTokens: 20 }],
  [
    'hook_additional_context',
    { layer: 'system', label: 'Hook output', data: lines('content'), wordingTokens: 20 },
  ],
  [
    'diagnostics',
    { layer: 'toolResults', label: 'Editor diagnostics', data: diagnostics, wordingTokens: 48 },
  ],
  ['file', { layer: 'retrieved', label: 'Attached', data: fileText, wordingTokens: 70 }],
  ['edited_text_file', { layer: 'retrieved', label: 'Changed', data: field('snippet'), wordingTokens: 128 }],
  [
    'selected_lines_in_ide',
    { layer: 'retrieved', label: 'Selected in', data: field('content'), wordingTokens: 60 },
  ],
  ['compact_file_reference', { layer: 'system', label: 'Reference to', data: noData, wordingTokens: 70 }],
  ['opened_file_in_ide', { layer: 'system', label: 'Opened', data: noData, wordingTokens: 60 }],
  ['date_change', { layer: 'system', label: 'Date', data: field('newDate'), wordingTokens: 45 }],
  [
    'total_tokens_reminder',
    { layer: 'system', label: 'Tokens left', data: field('text'), wordingTokens: 10 },
  ],
  ['plan_mode', { layer: 'system', label: 'Plan mode reminder', data: noData }],
  ['plan_mode_exit', { layer: 'system', label: 'Plan mode reminder', data: noData, wordingTokens: 80 }],
  ['auto_mode', { layer: 'system', label: 'Auto mode reminder', data: noData }],
]);

function kindOf(type: string): AttachmentKind {
  const words = type.replaceAll('_', ' ');
  return KINDS.get(type) ?? { layer: 'system', label: words.charAt(0).toUpperCase() + words.slice(1) };
}

export function attachmentDrafts(record: JsonObject, context: ContentContext): BlockDraft[] {
  const attachment = asObject(record.attachment);
  const type = asString(attachment.type);
  if (type === 'queued_command') return queuedDrafts(attachment, context);
  const { layer, label, kind = 'text', lists, data, wordingTokens } = kindOf(type);
  const path = asString(attachment.path ?? attachment.filename) || undefined;
  const draft = {
    layer,
    kind,
    lists,
    listedNames: lists && asStrings(attachment.names ?? attachment.addedTypes ?? attachment.addedNames),
    path,
    label: `${label} ${relativeTo(context.workingFolder ?? '', path ?? '')}`,
  };
  if (!Array.isArray(record.rendered)) {
    const text = data?.(attachment);
    if (text === undefined) return [];
    return [
      { ...draft, text, framing: sameInAll(wordingTokens ?? 0), isSizeUnknown: wordingTokens === undefined },
    ];
  }
  const parts = asObjects(record.rendered).flatMap(({ content }) => partsOf(content));
  const text = parts.map(field('text')).join('\n');
  const media = parts
    .filter((part) => part.type !== 'text')
    .flatMap((part) => draftsOfPart(part, layer, context));
  const texts = type === 'instructions' ? splitInstructions(text, attachment, context) : [{ ...draft, text }];
  return [...texts, ...media];
}

/** A message that was typed, or a task that ended, while a tool ran. */
function queuedDrafts(attachment: JsonObject, context: ContentContext): BlockDraft[] {
  return partsOf(attachment.prompt).flatMap((part) =>
    part.type === 'text'
      ? [{ ...userTextDraft(asString(part.text), attachment), framing: sameInAll(QUEUED_WORDING_TOKENS) }]
      : draftsOfPart(part, 'user', context),
  );
}

/** One block for each file, after one for the words that introduce them. */
function splitInstructions(text: string, attachment: JsonObject, context: ContentContext): BlockDraft[] {
  const drafts: BlockDraft[] = [];
  let current: Omit<BlockDraft, 'text'> = {
    layer: 'system',
    kind: 'text',
    label: 'Preface to the instruction files',
  };
  let start = 0;
  for (const path of asObjects(attachment.files).map(field('path'))) {
    const heading = text.indexOf(`Contents of ${path}`, start);
    if (heading < 0) continue;
    drafts.push({ ...current, text: text.slice(start, heading) });
    current = { layer: 'memory', kind: 'text', label: relativeTo(context.workingFolder ?? '', path), path };
    start = heading;
  }
  if (drafts.length === 0) return [{ layer: 'memory', kind: 'text', label: 'Instruction files', text }];
  return [...drafts, { ...current, text: text.slice(start) }];
}
