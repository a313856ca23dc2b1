import { rankChanges, savingWords } from '../../core/wording/best-changes';
import { REPLAY_CAVEAT, type Policy, type Saving } from '../../core/views/replay';
import type { TraceView } from '../../core/views/call';
import { colors } from '../colors';
import { heading, wrap, wrapBeside } from '../terminal';

const MOST_CHANGES = 4;
const SAVING_COLUMNS = 15;

export function savingLines(savings: Saving[], { findings, totals }: TraceView): string[] {
  const changes = rankChanges(savings, findings).slice(0, MOST_CHANGES);
  if (changes.length === 0) return [];
  return [
    ...heading('WHAT SAVES MOST · each by itself'),
    ...changes.flatMap(({ title, savedUsd, policy }) => [
      ...wrapBeside(
        `  ${savingWords(savedUsd, totals).padStart(SAVING_COLUMNS)}  `,
        SAVING_COLUMNS + 4,
        title,
      ),
      ...(policy
        ? wrap(`ctxprof simulate <trace> ${optionsOf(policy)}`, ' '.repeat(SAVING_COLUMNS + 4)).map(
            colors.dim,
          )
        : []),
    ]),
    ...(changes.some(({ policy }) => policy) ? wrap(REPLAY_CAVEAT, '  ').map(colors.dim) : []),
  ];
}

/** Covers the policies that the search tries. */
function optionsOf({ compact, clear, cacheTtl, stablePrefix, dropTools }: Policy): string {
  return [
    compact && `--compact ${compact.triggerTokens}`,
    clear && `--trigger ${clear.triggerTokens} --clear-at-least ${clear.clearAtLeastTokens}`,
    cacheTtl && `--cache-ttl ${cacheTtl}`,
    stablePrefix && '--stable-prefix',
    dropTools && `--drop-tools ${dropTools.join(',')}`,
  ]
    .filter(Boolean)
    .join(' ');
}
