import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { windowOf } from '../../src/core/analysis/window';
import { documentRanges } from '../../src/core/basics/json-ranges';

export const FIXTURES = fileURLToPath(new URL('../fixtures/formats', import.meta.url));

/** Every file directly in `fixtures/formats/<format id>` is a made-up trace. Its dump lies beside it. */
export const FORMAT_FIXTURES = readdirSync(FIXTURES).flatMap((formatId) =>
  readdirSync(join(FIXTURES, formatId), { withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.endsWith('.dump'))
    .map(({ name }) => ({ formatId, name, file: join(FIXTURES, formatId, name) })),
);

export const recordsOf = (bytes) =>
  documentRanges(bytes).map(({ start, end }) => JSON.parse(bytes.toString('utf8', start, end)));

/** What the reader made of a trace. It holds no estimate, so a better estimator does not change it. */
export function dumpOf({ analysis }) {
  const { title, problems } = analysis.trace;
  const lines = [
    ...(title ? [`title: ${title}`] : []),
    ...problems.map(({ line, message }) => `problem at ${line}: ${message}`),
    ...analysis.threads.flatMap(threadLines),
  ];
  return `${lines.join('\n')}\n`;
}

function threadLines({ thread, calls }) {
  const origin = [thread.parentId, thread.spawnedByToolCallId].filter(Boolean).join(' by ');
  let before = [];
  const callLines = calls.flatMap((facts) => {
    const blocks = windowOf(facts).flatMap(({ carried }) => carried?.block ?? []);
    const differsAt = before.findIndex((block, index) => block !== blocks[index]);
    const keptCount = differsAt < 0 ? before.length : differsAt;
    const kept = keptCount < before.length ? [`    keeps the first ${keptCount} of ${before.length}`] : [];
    before = blocks;
    return [callLine(facts.call), ...kept, ...blocks.slice(keptCount).map(blockLine)];
  });
  return [`thread ${thread.id} "${thread.title}"${origin && ` from ${origin}`}`, ...callLines];
}

function callLine({ id, model, source, usage, events }) {
  const bill = usage
    ? `in ${usage.inputTokens} read ${usage.cacheReadTokens} write ${usage.cacheWriteTokens} out ${usage.outputTokens}`
    : 'no usage';
  const after = [...new Set(events.map(({ kind }) => kind))].join(', ');
  return `  call ${id} at ${source.line}, ${model || 'no model'}, ${bill}${after && `, after ${after}`}`;
}

function blockLine({ layer, kind, source, label, path, tool, isError }) {
  const command = tool?.command;
  const details = [path && `path ${path}`, command && `command ${command}`, isError && 'error'].filter(
    Boolean,
  );
  return `    + ${layer} ${kind} at ${source.line}: ${label}${details.map((detail) => ` [${detail}]`).join('')}`;
}
