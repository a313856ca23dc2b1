import { expect } from 'vitest';
import { InputError } from '../../src/core/basics/input-error';
import type { QueryName } from '../../src/core/views/queries';
import { answer } from '../../src/core/report/queries';
import { threadTotalsOf } from '../../src/core/report/queries/thread-tree';
import { buildTraceView } from '../../src/core/report/queries/trace-view';
import { renderExport } from '../../src/engine/export/export-trace';
import { reportFrom } from '../support/profile';
import { checkValues } from './mutate';

const POLICIES = [
  { clear: { triggerTokens: 10, keep: 1, clearAtLeastTokens: 0, excludeTools: [] }, stablePrefix: true },
  {
    compact: { triggerTokens: 200, summaryTokens: 20 },
    caps: [{ tool: '*', tokens: 5 }],
    filterTools: ['*'],
  },
  { subAgent: { firstCall: 0, lastCall: 1 }, model: 'claude-haiku-4-5', cacheTtl: '1h' },
  { dropTools: ['unused'], deferTools: ['*'] },
];

/** Bad input may be refused, but only in words. */
export function allowRefusal(error) {
  if (!(error instanceof InputError)) throw error;
}

/** Every query, about one call and about the run. */
function queriesAt(at, callCount, blockId): Record<QueryName, object[]> {
  const { thread } = at;
  const list = { at, order: 'size', search: '', openGroups: [], blockId, firstRow: 0 };
  return {
    timeline: [{ thread }],
    call: [{ at }],
    summary: [{}],
    map: ['order', 'layers', 'cost'].map((mode) => ({ thread, mode, firstCall: 0, endCall: callCount })),
    mapPoint: [{ at, tokenOffset: 3 }],
    blocks: [
      { ...list, grouping: 'layer' },
      { ...list, grouping: 'tool', search: 'e' },
    ],
    block: [{ at, blockId, search: '(', charOffset: null }],
    changes: [{ at, sinceCall: 0 }],
    instructions: [{ at, count: 20 }],
    agents: [{ count: 20 }],
    tasks: [{ isRanked: true, count: 20 }],
    savings: [{}],
    replayChoices: [{}],
    replay: POLICIES.map((policy) => ({ policy })),
    suggestClearing: [{ policy: {} }],
    cacheOverview: [{ thread }],
    cacheDiff: [{ at }],
  };
}

/** Does all that the views, the report and the exports do with a profile. `choice` picks the call and the export. */
export async function exercise(profile, choice) {
  const { analysis, findings } = profile;
  const report = reportFrom(profile);
  checkValues('the report', [report, buildTraceView(analysis, findings), threadTotalsOf(analysis)]);
  for (const { layers, inputTokens } of report.threads.flatMap(({ calls }) => calls)) {
    const sizes = Object.values(layers);
    expect(Math.min(...sizes)).toBeGreaterThanOrEqual(0);
    expect(sizes.reduce((sum, tokens) => sum + tokens, 0)).toBe(inputTokens);
  }
  const all = analysis.threads.flatMap(({ index, calls }) =>
    calls.map((_, call) => ({ thread: index, call })),
  );
  const at = all[choice % all.length];
  const { calls, carried } = analysis.threads[at.thread];
  const blockId = carried[choice % carried.length]?.block.id ?? 0;
  for (const [name, list] of Object.entries(queriesAt(at, calls.length, blockId))) {
    for (const params of list) checkValues(name, await answer(profile, name, params).catch(allowRefusal));
  }
  const hasText = choice % 2 === 0;
  for (const format of ['markdown', 'json'])
    checkValues(format, await renderExport(profile, { format, hasText }));
}
