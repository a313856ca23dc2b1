import type { Carried, ThreadFacts } from '../facts';

export function definitionsOf({ carried }: ThreadFacts): Carried[] {
  return carried.filter(({ block }) => block.kind === 'toolDefinition');
}

/** The names of the tools that a thread called. A call in a namespace also counts for the namespace. */
export function toolsCalledIn({ carried, calls }: ThreadFacts): Set<string> {
  const names = new Set<string>();
  for (const { block } of carried) if (block.kind !== 'toolDefinition') names.add(block.toolName ?? '');
  for (const { call } of calls) for (const block of call.reply) names.add(block.toolName ?? '');
  return new Set([...names].flatMap(withNamespace));
}

/** The names under which a called tool, or its namespace, may be defined. */
export function withNamespace(toolName: string): string[] {
  return [toolName, ...toolName.split('.'), toolName.replace(/^(.*)__.*/s, '$1')];
}
