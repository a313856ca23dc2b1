import { remember } from '../../basics/remember';
import { serverOf } from '../../agents/tools';
import type { Block } from '../../model/block';
import { setupKeyOf, type SetupEntry, type SetupItem } from '../../model/setup';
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
  private readonly listed = new Map<string, SetupItem>();
  private readonly byToolName = new Map<string, SetupItem[]>();

  constructor(blocks: Block[]) {
    const entries: SetupEntry[] = [];
    for (const block of blocks)
      for (const entry of setupEntriesOf(block) ?? []) if (!entry.isBody) entries.push(entry);
    // A plugin's skill also answers to its own name, unless another skill has that.
    for (const entry of entries)
      if (entry.kind === 'skill')
        this.listed.set(setupKeyOf({ kind: 'skill', name: entry.name.replace(/^.*:/, '') }), entry);
    for (const entry of entries) this.listed.set(setupKeyOf(entry), entry);
  }

  /** Under the name that the listing gives it. */
  named(item: SetupItem): SetupItem {
    return this.listed.get(setupKeyOf(item)) ?? item;
  }

  inCall({ call, entered }: CallFacts): SetupItem[] {
    const used: SetupItem[] = [];
    for (const block of call.reply) if (block.tool) used.push(...this.inToolCall(block));
    for (const { block } of entered) {
      if (block.setup?.[0]?.isBody) used.push(this.named(block.setup[0]));
      else if (block.layer === 'user')
        used.push(...this.ifListed('skill', SLASH_COMMAND.exec(block.label)?.slice(1)));
    }
    return used;
  }

  private inToolCall({ tool, toolName = '', text = '' }: Block): SetupItem[] {
    const { effect, name, server, command, paths } = tool ?? {};
    const used = this.ofTool(toolName).slice();
    if (text.includes('tools.'))
      used.push(...firstGroups(text, CALL_IN_SCRIPT).flatMap((each) => this.ofTool(each)));
    if (server) used.push({ kind: 'server', name: server });
    if (effect === 'skill' && name) used.push(this.named({ kind: 'skill', name }));
    if (effect === 'delegate')
      used.push(...(name ? [{ kind: 'agent' as const, name }] : this.ifListed('agent', [DEFAULT_AGENT])));
    const opened = command ?? (effect === 'read' ? paths?.[0] : undefined);
    if (opened?.includes('SKILL.md')) used.push(...this.ifListed('skill', firstGroups(opened, SKILL_FILE)));
    return used;
  }

  private ofTool(name: string): SetupItem[] {
    return remember(this.byToolName, name, () =>
      this.ifListed('tool', withNamespace(name)).flatMap(withServer),
    );
  }

  private ifListed(kind: SetupItem['kind'], names: string[] = []): SetupItem[] {
    return names.flatMap((name) => this.listed.get(setupKeyOf({ kind, name })) ?? []);
  }
}

function firstGroups(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, group = '']) => group);
}
