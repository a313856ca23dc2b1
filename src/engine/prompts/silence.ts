import { applyEdits, modify } from 'jsonc-parser';
import { relative } from 'pathe';
import type { PromptFinding } from '../../core/views/prompts';
import { SETTINGS_FILE_NAME } from '../../core/model/settings';
import { pathIn } from '../../core/prompts/disk';
import type { Document } from '../../core/prompts/document';
import type { Workspace } from '../../core/prompts/workspace';

const QUOTED_CHARS = 60;

/**
 * A comment in a prompt would be sent to the model, so a finding is silenced in the settings.
 * The entry quotes the line, and so follows it when it moves.
 */
export function withSilenced(
  workspace: Workspace,
  document: Document,
  { rule, line }: PromptFinding,
): { file: string; text: string } {
  const folder = workspace.settings.folder ?? workspace.folder;
  const file = pathIn(folder, SETTINGS_FILE_NAME);
  const before = workspace.kindOf(file) ? workspace.disk.read(file) : '{}\n';
  const entry = {
    rule,
    file: relative(folder, document.file).replace(/[*?()[\]{}!+@]/g, '\\$&'),
    // The settings of an MCP server may have a credential on that line.
    text: /(?:mcp[\w-]*\.json|settings\.json|\.toml)$/.test(document.file)
      ? undefined
      : document.text.split('\n')[line - 1]?.trim().slice(0, QUOTED_CHARS),
  };
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  return { file, text: applyEdits(before, modify(before, ['ignore', -1], entry, { formattingOptions })) };
}
