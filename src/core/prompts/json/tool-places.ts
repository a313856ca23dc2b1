import type { Located } from '../document';
import type { Tool } from '../pieces';
import { toolNode } from './files';
import { spanOf } from './tree';

/** A measured tool is in no file, so it is marked at its server's name. */
export function placeOf(tool: Tool, field: 'name' | 'description' = 'name'): Located {
  const node = toolNode(tool, field);
  return tool.document.at(node ? spanOf(node) : tool);
}

/** False for a tool that a server was asked for. */
export function isWritten(tool: Tool): boolean {
  return toolNode(tool, 'name') !== undefined;
}
