import { agentOf } from '../../core/agents';
import { analyze } from '../../core/analysis/analyze';
import type { Load } from '../../core/prompts/clients/load';
import type { FirstCall } from '../../core/report/prompts/prompt-sources';
import { buildCallView } from '../../core/report/queries/call-view';
import { blockViewsOf } from '../../core/report/queries/block-view';
import { RunFinder } from '../runs/run-finder';
import { traceEndsOf } from '../runs/run-preview';

/** A guess: a client that made none of the newest runs here is hardly in use. */
const MOST_RUNS = 20;
const INSTRUCTIONS = /\.md\b|instructions/i;

/** Of the client's newest run in this repository. Only the ends of a run are read, however long it is. */
export async function firstCallOf({ client, workspace }: Load): Promise<FirstCall | undefined> {
  const { root, settings } = workspace;
  const { runs } = await new RunFinder().list({
    folders: [root],
    runFolders: settings.runFolders,
    limit: MOST_RUNS,
  });
  for (const run of runs) {
    const trace = await traceEndsOf(run).catch(() => undefined);
    if (!trace || agentOf(trace)?.id !== (client.agent?.id ?? client.id)) continue;
    const analysis = analyze(trace, settings);
    const [facts] = analysis.threads[0]?.calls ?? [];
    if (facts?.basis !== 'billed') continue;
    const { layers } = buildCallView(analysis, { thread: 0, call: 0 });
    const files = blockViewsOf(facts).filter(
      ({ layer, label }) => layer === 'memory' && INSTRUCTIONS.test(label),
    );
    return {
      file: run.file,
      layers: Object.fromEntries(layers.map(({ layer, tokens }) => [layer, tokens])),
      hasInstructionFiles: files.length > 0,
    };
  }
  return undefined;
}
