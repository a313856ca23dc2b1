import { expect, test } from 'vitest';
import { findContradictions } from '../../../src/core/analysis/instructions/contradictions';

const clashes = (...texts) => findContradictions(texts.map((text) => ({ text })));

test.each([
  ['Always squash the commits.', 'IMPORTANT: NEVER squash commits!', 'whether to squash commits'],
  ['Don’t use `lodash`.', 'Use lodash for deep copies.', 'whether to use lodash'],
  ['Use vitest, not jest.', 'Use jest instead of vitest.', 'whether to use jest'],
  ['Use yarn to install packages.', 'Always use bun to install packages.', 'the package manager'],
  ['Indent with tabs.', 'Use 2-space indentation.', 'indentation'],
  ['Reply in German.', 'Always answer in English.', 'the language of replies'],
])('%s clashes with %s', (first, second, subject) => {
  expect(clashes(first, 'Prices are cents.', second)).toEqual([
    { first: { text: first }, second: { text: second }, subject },
  ]);
});

test.each([
  ['Never run the build to verify a change.', 'Run the build.'],
  ['Never run the build to verify a change.', 'Run the build before a release.'],
  ['Never use mocks unless the service is remote.', 'Always use mocks.'],
  ['Use tabs in Makefiles.', 'Use 4 spaces in Python.'],
  ['Use 2 spaces.', 'Use 2-space indentation.'],
  ['Never edit it.', 'Always edit it.'],
  ['Use pnpm, not npm.', 'Never use npm.'],
  ['Never use emoji.', 'Use emoji?'],
])('%s can hold beside %s', (first, second) => {
  expect(clashes(first, second)).toEqual([]);
});
