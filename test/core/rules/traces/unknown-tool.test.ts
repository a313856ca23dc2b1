import { expect, test } from 'vitest';
import { FAILED, findingsOf, started } from '../../../support/findings';

const check = (trace) => findingsOf('unknown-tool', trace);

test('calls to one missing tool are merged', async () => {
  const session = started();
  for (const crate of [1, 2])
    session.tool(
      'Weigh',
      { crate },
      '<tool_use_error>Error: No such tool available: Weigh</tool_use_error>',
      FAILED,
    );
  const findings = await check(session.reply());
  expect(findings).toHaveLength(1);
  expect(findings[0].message).toContain('2 calls to “Weigh”');
});

test('a working tool that prints the same words about another', async () => {
  expect(
    await check(started().tool('Bash', { command: './depot' }, 'unknown tool: crane', FAILED).reply()),
  ).toEqual([]);
});
