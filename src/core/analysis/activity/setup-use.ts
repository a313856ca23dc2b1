import { remember } from '../../basics/remember';
import { serverOf } from '../../agents/tools';
import type { Block } from '../../model/block';
import { SetupMap, type SetupEntry, type SetupItem } from '../../model/setup';
import type { ToolFact } from '../../model/tool-fact';
import type { CallFacts } from '../facts';
import { withNamespace } from './tool-use';

// What of its set-up a run carried, and what it used.

const SKILL_FILE = /([\w.-]{1,200})[\\/]SKILL\.md/g;
const SLASH_COMMAND = /^\/([\w.:-]+)/;
/** An agent that writes scripts calls its tools from inside them. */
const CALL_IN_SCRIPT = /\btools\.(\w+)\(/g;
/** The type that a sub-agent has when the call names none. */
const DEFAULT_AGENT = 'general-purpose';

/** Undefined for a block that is no part of the set-up. */
export function setupEntriesOf({ setup, kind, layer, toolName, path }: Block): SetupEntry[] | undefined {
  if (setup) return setup;
  if (kind === 'toolDefinition' && toolName) return [{ kind: 'tool', name: toolName, share: 1 }];
  return layer === 'memory' && kind === 'text' && path
    ? [{ kind: 'instructions', name: path, share: 1 }]
    : undefined;
}

/** An MCP tool also stands for its server. */
export function withServer(item: SetupItem): SetupItem[] {
  const server = item.kind === 'tool' && serverOf(item.name);
  return server ? [item, { kind: 'server', name: server }] : [item];
}

/** Finds the uses of the items that a run's blocks list. */
export class SetupUses {
  private readonly listed = new SetupMap<SetupItem>();
  private readonly byToolName = new Map<string, SetupItem[]>();
  private listsTools = false;

  constructor(blocks: Block[]) {
    for (const block of blocks) setupEntriesOf(block)?.forEach((entry) => this.list(entry));
  }

  /** Under the name that the listing gives it. */
  named(item: SetupItem): SetupItem {
    return this.listed.get(item) ?? item;
  }

  inCall({ call, entered }: CallFacts): SetupItem[] {
    const used: SetupItem[] = [];
    for (const block of call.reply) if (block.tool) this.addUsesOf(block, block.tool, used);
    for (const { block } of entered) {
      if (block.setup?.[0]?.isBody) used.push(this.named(block.setup[0]));
      else if (block.layer === 'user')
        used.push(...this.ifListed('skill', SLASH_COMMAND.exec(block.label)?.slice(1)));
    }
    return used;
  }

  private list(entry: SetupEntry): void {
    const { kind, name, isBody } = entry;
    if (isBody) return;
    this.listed.set(entry, entry);
    this.listsTools ||= kind === 'tool';
    if (kind !== 'skill' || !name.includes(':')) return;
    // A plugin's skill also answers to its own name, unless another skill has that.
    const own = { kind, name: name.slice(name.lastIndexOf(':') + 1) };
    if (this.listed.get(own)?.name !== own.name) this.listed.set(own, entry);
  }

  private addUsesOf({ toolName = '', text = '' }: Block, tool: ToolFact, used: SetupItem[]): void {
    const { effect, name, server, command, paths } = tool;
    if (this.listsTools)
      for (const called of [toolName].concat(firstGroups(text, CALL_IN_SCRIPT)))
        used.push(...this.ofTool(called));
    if (server) used.push({ kind: 'server', name: server });
    if (effect === 'skill' && name) used.push(this.named({ kind: 'skill', name }));
    if (effect === 'delegate')
      used.push(...(name ? [{ kind: 'agent' as const, name }] : this.ifListed('agent', [DEFAULT_AGENT])));
    const opened = command ?? (effect === 'read' ? paths[0] : undefined);
    if (opened?.includes('SKILL.md')) used.push(...this.ifListed('skill', firstGroups(opened, SKILL_FILE)));
  }

  private ofTool(name: string): SetupItem[] {
    return remember(this.byToolName, name, () =>
      this.ifListed('tool', withNamespace(name)).flatMap(withServer),
    );
  }

  private ifListed(kind: SetupItem['kind'], names: string[] = []): SetupItem[] {
    return names.flatMap((name) => this.listed.get({ kind, name }) ?? []);
  }
}

function firstGroups(text: string, pattern: RegExp): string[] {
  // Most texts have none, and `matchAll` is slow to start.
  return text.search(pattern) < 0 ? [] : Array.from(text.matchAll(pattern), ([, group = '']) => group);
}
