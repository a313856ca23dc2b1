import { expect, test } from 'vitest';
import { findingsOf, requestLog, toolNamed } from '../../../support/findings';

const check = (trace) => findingsOf('unused-tools', trace);

const server = (name) => ['list', 'get', 'put', 'drop'].map((verb) => toolNamed(`mcp__${name}__${verb}`));
const tools = [toolNamed('weigh'), ...server('mail'), ...server('maps')];

test('one finding for each server, with its cost', async () => {
  const findings = await check(requestLog({ tools, calls: [...Array(5).fill('weigh'), 'mcp__maps__get'] }));
  expect(findings.map(({ title }) => title)).toEqual([
    '4 tools of the server mail never called',
    '3 tools of the server maps never called',
  ]);
  expect(findings[0].remedy).toContain('Turn the server off');
  expect(findings[1].remedy).not.toContain('Turn the server off');
  // Seven uncached calls at $3 a million.
  expect(findings[0].costUsd).toBeCloseTo(findings[0].tokens * 7 * 3e-6, 6);
});

test('a short run had no chance to use them', async () => {
  expect(await check(requestLog({ tools }))).toEqual([]);
});
