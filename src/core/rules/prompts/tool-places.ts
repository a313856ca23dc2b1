import type { Severity } from '../../model/finding';
import type { Located } from '../../prompts/document';
import { toolNode } from '../../prompts/json/files';
import { spanOf } from '../../prompts/json/tree';
import type { Tool } from '../../prompts/pieces';

/** A measured tool is in no file, so it is marked at its server's name. */
export function placeOf(tool: Tool, field: 'name' | 'description' = 'name'): Located {
  const node = toolNode(tool, field);
  return tool.document.at(node ? spanOf(node) : tool);
}

/** False for a tool that a server was asked for. */
export function isWritten(tool: Tool): boolean {
  return toolNode(tool, 'name') !== undefined;
}

/** A measured server is mostly someone else's, and its user cannot mend it. */
export function severityOf(tool: Tool): Severity {
  return isWritten(tool) ? 'warning' : 'info';
}
