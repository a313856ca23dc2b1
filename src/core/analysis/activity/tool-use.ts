import type { Carried, ThreadFacts } from '../facts';

/** The MCP server in a name such as `mcp__files__read`. */
export function serverOf(toolName: string): string | undefined {
  return /^mcp__(.+?)(?:__|$)/.exec(toolName)?.[1];
}

export function withoutServer(toolName: string): string {
  return toolName.replace(/^mcp__.+?__/, '');
}

export function definitionsOf({ carried }: ThreadFacts): Carried[] {
  return carried.filter(({ block }) => block.kind === 'toolDefinition');
}

/** The names of the tools that a thread called. A call in a namespace also counts for the namespace. */
export function toolsCalledIn({ carried, calls }: ThreadFacts): Set<string> {
  const names = new Set<string>();
  for (const { block } of carried) if (block.kind !== 'toolDefinition') names.add(block.toolName ?? '');
  for (const { call } of calls) for (const block of call.reply) names.add(block.toolName ?? '');
  return new Set([...names].flatMap((name) => [name, ...name.split('.'), name.replace(/^(.*)__.*/s, '$1')]));
}
