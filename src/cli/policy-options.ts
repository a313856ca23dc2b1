import { Option } from 'commander';
import { InputError } from '../core/basics/input-error';
import { DEFAULT_CLEARING, DEFAULT_SUMMARY_TOKENS, type Policy } from '../core/views/replay';
import { collecting, invalid, parseCount, parseTokens } from './amounts';

// The options that `simulate` and `apply` share.

export interface PolicyOptions {
  clear?: boolean;
  trigger?: number;
  keep?: number;
  clearAtLeast?: number;
  excludeTools?: string[];
  compact?: number;
  summary?: number;
  cap?: Policy['caps'];
  filter?: string[];
  dropTools?: string[];
  deferTools?: string[];
  subAgent?: Policy['subAgent'];
  cacheTtl?: string;
  stablePrefix?: boolean;
  model?: string;
}

export function namesOption(flag: string, description: string): Option {
  return new Option(`${flag} <names>`, description).argParser(collecting(String));
}

function tokensOption(flag: string, description: string): Option {
  return new Option(`${flag} <tokens>`, description).argParser(parseTokens);
}

/** Those for which some agent has a setting. */
export function settingOptions(): Option[] {
  return [
    tokensOption('--compact', 'compact when the window is larger'),
    new Option('--cap <tool=tokens>', "cut a tool's results to this size").argParser(collecting(parseCap)),
    namesOption('--drop-tools', 'leave their definitions out'),
    new Option('--cache-ttl <lifetime>', 'use this cache lifetime, such as 5m or 1h'),
    new Option('--model <id>', 'make every call to this model'),
  ];
}

export function replayOnlyOptions(): Option[] {
  return [
    tokensOption('--summary', `the size of a compaction's summary (default: ${DEFAULT_SUMMARY_TOKENS})`),
    new Option('--clear', 'clear old tool results; implied by the next four'),
    tokensOption('--trigger', 'clear when the window is larger (default: 100k)'),
    new Option('--keep <count>', 'spare this many of the newest results (default: 3)').argParser(parseCount),
    tokensOption('--clear-at-least', 'clear only when this much can be freed'),
    namesOption('--exclude-tools', 'never clear their results'),
    namesOption('--filter', 'keep only the failures in their logs'),
    namesOption('--defer-tools', 'load their definitions on first use'),
    new Option('--sub-agent <first-last>', 'hand these calls to a sub-agent').argParser(parseSpan),
    new Option('--stable-prefix', 'as if the tools and the system prompt had never changed'),
  ];
}

function parseCap(text: string): { tool: string; tokens: number } {
  const [, tool = '', tokens = ''] =
    /^(.+)=(.+)$/.exec(text) ?? invalid('Give a tool and tokens, as in Bash=2k.');
  return { tool, tokens: parseTokens(tokens) };
}

function parseSpan(text: string): Policy['subAgent'] {
  const [, first, last] = /^(\d+)-(\d+)$/.exec(text) ?? invalid('Give two call numbers, as in 12-30.');
  return { firstCall: Number(first) - 1, lastCall: Number(last) - 1 };
}

export function policyOf(options: PolicyOptions): Policy {
  const { trigger, keep, clearAtLeast, excludeTools, compact, summary } = options;

  if (summary !== undefined && compact === undefined) throw new InputError('--summary needs --compact.');
  const clears =
    options.clear || [trigger, keep, clearAtLeast, excludeTools].some((value) => value !== undefined);
  const clear = {
    triggerTokens: trigger ?? DEFAULT_CLEARING.triggerTokens,
    keep: keep ?? DEFAULT_CLEARING.keep,
    clearAtLeastTokens: clearAtLeast ?? DEFAULT_CLEARING.clearAtLeastTokens,
    excludeTools: excludeTools ?? [],
  };
  return {
    clear: clears ? clear : undefined,
    compact:
      compact === undefined
        ? undefined
        : { triggerTokens: compact, summaryTokens: summary ?? DEFAULT_SUMMARY_TOKENS },
    caps: options.cap,
    filterTools: options.filter,
    dropTools: options.dropTools,
    deferTools: options.deferTools,
    subAgent: options.subAgent,
    cacheTtl: options.cacheTtl,
    stablePrefix: options.stablePrefix,
    model: options.model,
  };
}
