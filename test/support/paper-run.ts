import { analyze } from '../../src/core/analysis/analyze';
import { TraceBuilder } from '../../src/core/formats/reader/builder';
import { extend } from '../../src/core/model/chain';
import { DEFAULT_SETTINGS } from '../../src/core/model/settings';
import { sameInAll } from '../../src/core/model/tokens';

const SOURCE = { file: 'paper', line: 1, byteOffset: 0, byteLength: 0 };

/**
 * A run in round numbers, for sums on paper. It opens with 2,000 tokens of system prompt, any `tools`
 * (tokens by name) and a prompt of 1,000. Each step is a call of 100 output tokens that uses a tool, and a
 * result of 10,000 unless the step says otherwise. A last call of 100 tokens ends the run. It is cached to
 * the end of each request, and a call reads all that the one before it wrote unless its step gives `read`.
 *
 * The model is Sonnet 4.6. Dollars a million: input 3, cache read 0.30, write 3.75 or 6, output 15.
 */
export function paperRun(steps, { tools = {}, model = 'claude-sonnet-4-6', isCached = true } = {}) {
  const builder = new TraceBuilder('paper', { id: 'paper', name: 'Paper' }, true);
  const block = (layer, kind, tokens, details = {}) =>
    builder.addBlock(
      { layer, kind, text: `block ${builder.trace.blocks.length}`, size: sameInAll(tokens), ...details },
      SOURCE,
    );
  const definitions = Object.entries(tools).map(([toolName, tokens]) =>
    block('tools', 'toolDefinition', tokens, { toolName }),
  );
  const newPreamble = () => extend(null, [...definitions, block('system', 'text', 2000)]);
  const thread = builder.addThread({ id: 'main', parentId: null, title: 'Main' });
  let preamble = newPreamble();
  let history = extend(null, [block('user', 'prompt', 1000)]);
  let inputTokens = 3000 + definitions.reduce((total, { size }) => total + size.o200k, 0);
  let storedTokens = 0;
  let timeMs = Date.UTC(2026, 9, 5);
  [...steps, { isLast: true }].forEach((step, index) => {
    const {
      tool = 'Bash',
      tokens = 10_000,
      text = `result ${index}`,
      read = Math.min(storedTokens, inputTokens),
      afterMinutes = 0.5,
    } = step;
    const details = { toolName: tool, toolCallId: `t${index}` };
    const reply = [
      step.isLast ? block('assistant', 'text', 100) : block('assistant', 'toolCall', 100, details),
    ];
    const cache = {
      cacheReadTokens: isCached ? read : 0,
      cacheWriteTokens: isCached ? inputTokens - read : 0,
    };
    const usage = { inputTokens, ...cache, longCacheWriteTokens: 0, outputTokens: 100 };
    if (step.changesSystem) preamble = newPreamble();
    timeMs += afterMinutes * 60_000;
    builder.addCall(thread, {
      id: `c${index}`,
      source: SOURCE,
      model,
      timeMs,
      preamble,
      history,
      isWholeRequest: true,
      reply,
      usage,
      events: [],
    });
    history = extend(history, [
      ...reply,
      block('toolResults', 'toolResult', tokens, { ...details, text, isError: step.isError }),
    ]);
    storedTokens = inputTokens;
    inputTokens = step.shrinksTo ?? inputTokens + 100 + tokens;
  });
  const textsOf = async (blocks) => new Map(blocks.map((wanted) => [wanted, wanted.text]));
  return { analysis: analyze(builder.trace, DEFAULT_SETTINGS), findings: [], textsOf };
}

export const steps = (count, step = {}) => Array.from({ length: count }, () => step);
