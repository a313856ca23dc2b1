import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findInJson } from '../../src/core/basics/find-in-json';
import { recordText } from '../../src/engine/read/record-text';
import { sourceRange } from '../../src/engine/read/source-range';
import { ClaudeSession, filler } from '../support/claude-session';
import { profileOf } from '../support/profile';
import { claude } from '../support/requests';

const RULE = 'Never stack the "café" crates.';

async function selected(profile, place, isCopy = false) {
  const text = isCopy ? await recordText(profile.analysis.trace, place) : readFileSync(place.file, 'utf8');
  const [start, end] = await sourceRange(profile, place, isCopy);
  expect(end.line).toBe(start.line);
  return text
    .replace(/^\uFEFF/, '')
    .split('\n')
    [start.line].slice(start.character, end.character);
}

function placeOf({ analysis }, test) {
  const { id, source } = analysis.trace.blocks.find(test);
  return { file: source.file, line: source.line, blockId: id };
}

test.each([false, true])(
  "a link selects a rule's words, a result or a call's arguments (copy: %s)",
  async (isCopy) => {
    const { records } = new ClaudeSession()
      .user(`${filler(200)}\n${RULE}\n${filler(5)}`)
      .tool('Bash', { command: 'weigh --all crates in the north shed' }, 'ok')
      .reply();
    const profile = await profileOf(records);
    const of = (kind, quote) =>
      selected(profile, { ...placeOf(profile, (block) => block.kind === kind), quote }, isCopy);
    expect(await of('prompt', RULE)).toBe('Never stack the \\"café\\" crates.');
    expect(await of('toolResult')).toBe('ok');
    expect(await of('toolResult', 'words that the record lacks')).toBe('ok');
    expect(await of('toolCall')).toContain('weigh --all crates in the north shed');
  },
);

test.each([0, 2])('in a document with a BOM and CRLF, indented by %i', async (indent) => {
  const { request } = claude(0, {
    system: 'Étagères.',
    messages: [{ role: 'user', content: 'Count the crates.' }],
  });
  const profile = await profileOf(`\uFEFF${JSON.stringify(request, null, indent).replaceAll('\n', '\r\n')}`);
  expect(
    await selected(
      profile,
      placeOf(profile, ({ kind }) => kind === 'prompt'),
    ),
  ).toBe('Count the crates.');
});

test.each([
  ['escaped letters', '{"a":"un caf\\u00e9 noir"}', 'café noir', 'caf\\u00e9 noir'],
  ['JSON inside JSON', JSON.stringify({ a: JSON.stringify({ b: 'one\ntwo' }) }), 'one\ntwo', 'one\\\\ntwo'],
  [
    'words of ours ahead',
    '{"a":"Hi. Never stack the crates on Sundays."}',
    'Reminder: Never stack the crates on Sundays.',
    'Never stack the crates on Sundays',
  ],
  [
    'too few shared letters',
    '{"a":"Never stack the pots."}',
    'Never stack the crates on Sundays.',
    undefined,
  ],
])('text is looked for through %s', (_, json, text, found) => {
  const span = findInJson(json, text);
  expect(span && json.slice(span.start, span.end)).toBe(found);
});
