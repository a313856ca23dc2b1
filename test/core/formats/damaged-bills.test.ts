import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '../../support/files';
import { FORMAT_FIXTURES, recordsOf } from '../../support/format-fixtures';
import { profileFile, reportFrom, reportOf } from '../../support/profile';

const DAMAGE = [-5, 1e15, 'n/a'];
const OUTPUT_KEY = /(output|completion|candidates)_?token(s|_?count)$|token_count\.completion$|^output$/i;

/** Damages every output count: under its key, in a span's attribute, and within a string of JSON. */
function withOutput(value, damage, isCount = false) {
  if (isCount && /^\d+$/.test(value)) return damage;
  if (Array.isArray(value)) return value.map((item) => withOutput(item, damage));
  if (typeof value === 'string')
    return value.replace(/("(?:output|completion)_tokens": ?)\d+/g, `$1${JSON.stringify(damage)}`);
  if (typeof value !== 'object' || value === null) return value;
  const holdsCount = (key) =>
    OUTPUT_KEY.test(key === 'value' ? value.key : key) || (isCount && key === 'intValue');
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [key, withOutput(child, damage, holdsCount(key))]),
  );
}

async function callsBilledNoOutput(records) {
  const folder = scratch({ 'trace.jsonl': records.map((record) => JSON.stringify(record)).join('\n') });
  const calls = reportFrom(await profileFile(join(folder, 'trace.jsonl'))).threads.flatMap(
    ({ calls }) => calls,
  );
  return calls
    .filter(({ basis, outputTokens }) => basis === 'billed' && outputTokens === 0)
    .map(({ id }) => id);
}

describe.each(FORMAT_FIXTURES)('$formatId: $name', ({ file }) => {
  test.each(DAMAGE)('an output count of %s is not billed as 0', async (damage) => {
    const records = recordsOf(readFileSync(file));
    expect(await callsBilledNoOutput(records)).toEqual(
      expect.arrayContaining(await callsBilledNoOutput(withOutput(records, damage))),
    );
  });
});

async function callWith(model, usage) {
  const request = { model, messages: [{ role: 'user', content: 'Count the crates.' }] };
  const reply = model.startsWith('gpt') ? { choices: [] } : { content: [] };
  return (await reportOf([{ request, response: { id: 'a', ...reply, usage } }])).threads[0].calls[0];
}

test.each(DAMAGE)('a part of the input that is %s leaves the call estimated', async (damage) => {
  const usage = { input_tokens: 3, cache_read_input_tokens: 9000, output_tokens: 4 };
  expect(await callWith('claude-sonnet-4-5', usage)).toMatchObject({ basis: 'billed', inputTokens: 9003 });
  for (const key of Object.keys(usage))
    expect((await callWith('claude-sonnet-4-5', { ...usage, [key]: damage })).basis).toBe('estimated');
});

test.each(DAMAGE)('a cached share that is %s is unknown, and the total stands', async (cached_tokens) => {
  const usage = { prompt_tokens: 9000, completion_tokens: 4, prompt_tokens_details: { cached_tokens } };
  const call = await callWith('gpt-5', usage);
  expect(call).toMatchObject({ basis: 'billed', inputTokens: 9000 });
  expect(call.cacheBasis).not.toBe('billed');
});

test.each([null, 0, '0', ''])('a count of %j is none', async (none) => {
  const usage = { input_tokens: 30, cache_read_input_tokens: none, output_tokens: 4 };
  expect(await callWith('claude-sonnet-4-5', usage)).toMatchObject({ basis: 'billed', inputTokens: 30 });
});
