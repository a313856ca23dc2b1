import { expect, test } from 'vitest';
import { filler } from '../../../support/claude-session';
import { edit, findingsOf, read, started, work } from '../../../support/findings';

const check = (trace) => findingsOf('delegable-search', trace);

const files = Array.from({ length: 5 }, (_, n) => `shelf${n}.ts`);
const searched = () =>
  files.reduce(
    (session, file) =>
      read(session.tool('Grep', { pattern: file }, filler(5, file)), file, filler(240, file)),
    started(),
  );

test('a long search that later calls carry', async () => {
  const [finding] = await check(work(searched(), 30));
  expect(finding).toMatchObject({
    remedyKind: 'isolate',
    title: 'A search of 10 reads stayed for 29 more calls',
  });
  expect(finding.message).toContain('Calls 1 to 10 only read');
});

test('files that are then changed were needed, and a search at the end costs nothing more', async () => {
  expect(
    await check(
      work(
        files.reduce((session, file) => edit(session, file), searched()),
        30,
      ),
    ),
  ).toEqual([]);
  expect(await check(work(searched(), 3))).toEqual([]);
});

test('reading one file after another is no search', async () => {
  const session = started();
  for (let n = 0; n < 10; n++) read(session, `shelf${n}.ts`, filler(120, `shelf ${n}`));
  expect(await check(work(session, 30))).toEqual([]);
});
