import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { windowOf } from '../../../src/core/analysis/window';
import { FORMATS } from '../../../src/core/formats';
import { InputError } from '../../../src/core/basics/input-error';
import { DEFAULT_SETTINGS } from '../../../src/core/model/settings';
import { OpenTrace } from '../../../src/engine/read/open-trace';
import { scratch } from '../../support/files';
import { dumpOf, FORMAT_FIXTURES, recordsOf } from '../../support/format-fixtures';
import { profileFile, reportFrom } from '../../support/profile';

/** Any member that is a number, but for those that are the code of a kind. */
const NUMBER_FIELD = /((?<!\\)"(?!kind"|type"|role")\w+": ?)(\d+(?:\.\d+)?)(?=\s*[,}])/g;

/** A copy with its side files, which a test may change. */
function copyOf({ file, name }) {
  const folder = scratch();
  cpSync(dirname(file), folder, { recursive: true });
  return join(folder, name);
}

/** A file that is cut short or damaged may be refused, but only in words. */
const allowRefusal = (error) => expect(error).toBeInstanceOf(InputError);

/** Puts `junk` in the place of the value that a depth-first walk reaches last of `count`. */
function damaged(value, junk, count) {
  if (--count.left === 0) return junk;
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([key, child]) => [key, damaged(child, junk, count)]);
  return Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries);
}

test('every format has a fixture', () => {
  const covered = new Set(FORMAT_FIXTURES.map(({ formatId }) => formatId));
  expect(FORMATS.map(({ id }) => id).filter((id) => !covered.has(id))).toEqual([]);
});

describe.each(FORMAT_FIXTURES)('$formatId: $name', (fixture) => {
  const bytes = readFileSync(fixture.file);

  test('reads as its dump says', async () => {
    await expect(dumpOf(await profileFile(fixture.file))).toMatchFileSnapshot(`${fixture.file}.dump`);
  });

  test('is recognised by its content alone', async () => {
    const file = join(scratch({ 'unnamed.txt': bytes }), 'unnamed.txt');
    expect((await profileFile(file)).analysis.trace.format.id).toBe(fixture.formatId);
  });

  test('has calls with ids of their own, and layers that add up', async () => {
    const calls = reportFrom(await profileFile(fixture.file)).threads.flatMap((thread) => thread.calls);
    expect(new Set(calls.map(({ id }) => id)).size).toBe(calls.length);
    for (const { layers, inputTokens } of calls)
      expect(Object.values(layers).reduce((sum, tokens) => sum + tokens, 0)).toBe(inputTokens);
  });

  test('holds no block twice in a window, and gives the text of each back from the file', async () => {
    const profile = await profileFile(fixture.file);
    for (const facts of profile.analysis.threads.flatMap(({ calls }) => calls)) {
      const blocks = windowOf(facts).flatMap(({ carried }) => carried?.block ?? []);
      expect(new Set(blocks).size).toBe(blocks.length);
      // Without the text that is kept for the rules, so that short texts try the way back too.
      const bare = blocks.map((block) =>
        block.label.startsWith('Cleared') ? block : { ...block, text: undefined },
      );
      const texts = await profile.textsOf(bare);
      const lost = bare.filter(
        (block) => block.bytes > 0 && Buffer.byteLength(texts.get(block) ?? '') !== block.bytes,
      );
      expect(lost.map(({ label }) => label)).toEqual([]);
    }
  });

  test('gives the same report with a byte order mark and CRLF', async () => {
    const file = copyOf(fixture);
    writeFileSync(file, `\uFEFF${bytes.toString().replaceAll('\n', '\r\n')}`);
    expect(reportFrom(await profileFile(file))).toEqual(reportFrom(await profileFile(fixture.file)));
  });

  test('reads the same with its counts, times and positions written as text', async () => {
    const file = copyOf(fixture);
    writeFileSync(file, bytes.toString().replace(NUMBER_FIELD, '$1"$2"'));
    expect(dumpOf(await profileFile(file))).toBe(dumpOf(await profileFile(fixture.file)));
  });

  test('gives the same report for any split into appends', async () => {
    const whole = reportFrom(await profileFile(fixture.file));
    const file = copyOf(fixture);
    const lineEnds = [...bytes.keys()].filter((index) => bytes[index - 1] === 10);
    const cut = fc.oneof(fc.nat(bytes.length), fc.constantFrom(0, ...lineEnds));
    const property = fc.asyncProperty(fc.array(cut, { minLength: 1, maxLength: 5 }), async (cuts) => {
      const trace = new OpenTrace(file);
      writeFileSync(file, '');
      let written = 0;
      for (const end of [...cuts.toSorted((a, b) => a - b), bytes.length]) {
        await trace.profile(DEFAULT_SETTINGS).catch(allowRefusal);
        appendFileSync(file, bytes.subarray(written, end));
        written = end;
      }
      expect(reportFrom(await trace.profile(DEFAULT_SETTINGS))).toEqual(whole);
    });
    await fc.assert(property, { numRuns: 15 });
  });

  test('is read or refused in words, whichever value is of the wrong type', async () => {
    const records = recordsOf(bytes);
    const all = { left: -1 };
    damaged(records, null, all);
    const file = copyOf(fixture);
    const junk = fc.constantFrom(null, -1, 1e99, '', 'text', true, [], [null], {});
    const property = fc.asyncProperty(
      fc.integer({ min: 2, max: -1 - all.left }),
      junk,
      async (left, value) => {
        writeFileSync(
          file,
          damaged(records, value, { left })
            .map((record) => JSON.stringify(record))
            .join('\n'),
        );
        await profileFile(file).then(reportFrom, allowRefusal);
      },
    );
    await fc.assert(property, { numRuns: 40 });
  });
});
