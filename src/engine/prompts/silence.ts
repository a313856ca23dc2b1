import {
  applyEdits,
  findNodeAtLocation,
  parseTree,
  type Edit,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { relative } from 'pathe';
import { endOf, indentAt, insertion, layoutOf } from '../../core/agents/json-edit';
import { InputError } from '../../core/basics/input-error';
import type { PromptFinding } from '../../core/views/prompts';
import { SETTINGS_FILE_NAME } from '../../core/model/settings';
import { isWithin, pathIn, type Disk } from '../../core/prompts/disk';
import type { Document } from '../../core/prompts/document';
import type { Workspace } from '../../core/prompts/workspace';

/** A guess: enough to tell a line from the others in its file. */
const QUOTED_CHARS = 60;
/** What may follow the last item on its line: a comma and comments. */
const LINE_REST = /^(?:[ \t]*(?:,|\/\*[^]*?\*\/|\/\/.*))*/;
const COMMA_FIRST = /^(?:\s|\/\*[^]*?\*\/|\/\/.*\n)*,/;

/**
 * A comment in a prompt would be sent to the model, so a finding is silenced in the settings.
 * The entry quotes the line, and so follows it when it moves. `disk` has the settings as they are being typed.
 */
export function withSilenced(
  workspace: Workspace,
  disk: Disk,
  document: Document,
  { rule, line }: PromptFinding,
): { file: string; text: string } {
  const top = isWithin(workspace.folder, document.file) ? workspace.folder : workspace.root;
  const folder = workspace.settingsOf(document).folder ?? top;
  const file = pathIn(folder, SETTINGS_FILE_NAME);
  const entry = {
    rule,
    file: relative(folder, document.file).replace(/[*?()[\]{}!+@]/g, '\\$&'),
    // The settings of an MCP server may have a credential on that line.
    text: /(?:mcp[\w-]*\.json|settings(?:\.local)?\.json|opencode\.jsonc?|\.toml)$/.test(document.file)
      ? undefined
      : document.text.split('\n')[line - 1]?.trim().slice(0, QUOTED_CHARS),
  };
  const fields = Object.entries(entry).flatMap(([key, value]) =>
    value === undefined ? [] : `"${key}": ${JSON.stringify(value)}`,
  );
  const before = disk.kindOf(file) ? disk.read(file).replace(/^\uFEFF/, '') : '';
  return { file, text: withIgnored(before, `{ ${fields.join(', ')} }`) };
}

/** Only adds text, so that the layout and the comments stay as they are. */
export function withIgnored(saved: string, entry: string): string {
  const errors: ParseError[] = [];
  const tree = parseTree(saved, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const list = tree && findNodeAtLocation(tree, ['ignore']);
  if (errors.length > 0 || (tree && tree.type !== 'object') || (list && list.type !== 'array'))
    throw new InputError(
      `${SETTINGS_FILE_NAME} does not parse as settings, so nothing was silenced. Correct it first.`,
    );
  if (!tree) return withIgnored(`${saved}${/[^\n]$/.test(saved) ? '\n' : ''}{}\n`, entry);
  if (list) return applyEdits(saved, additionTo(saved, list, entry));
  return withIgnored(applyEdits(saved, additionTo(saved, tree, '"ignore": []')), entry);
}

/** After the last item and the comment on its line, or on the same line where the list has only one. */
function additionTo(text: string, holder: Node, item: string): Edit[] {
  const { eol, unit } = layoutOf(text);
  const last = holder.children?.at(-1);
  const end = last ? endOf(last) : holder.offset + 1;
  const lineEnd = end + (LINE_REST.exec(text.slice(end))?.[0].length ?? 0);
  const isOneLine = !text.slice(holder.offset, endOf(holder)).includes('\n');
  if (!last) {
    const outer = eol + indentAt(text, holder.offset);
    return [insertion(lineEnd, outer + unit + item + (isOneLine ? outer : ''))];
  }
  if (isOneLine) return [insertion(lineEnd, `${COMMA_FIRST.test(text.slice(end)) ? '' : ','} ${item}`)];
  const line = eol + indentAt(text, last.offset) + item;
  if (COMMA_FIRST.test(text.slice(end, lineEnd))) return [insertion(lineEnd, `${line},`)];
  return lineEnd === end ? [insertion(end, `,${line}`)] : [insertion(end, ','), insertion(lineEnd, line)];
}
