import { describe, expect, test } from 'vitest';
import { recogniseFormat } from '../../../src/core/formats';
import { Conversations } from '../../../src/core/formats/logs/conversations';
import { HiddenThinking } from '../../../src/core/formats/reader/hidden-thinking';
import { Attributes } from '../../../src/core/formats/spans/attributes';
import { gemini } from '../../../src/core/messages';
import { signedThinkingDraft } from '../../../src/core/messages/anthropic-content';
import { withOrigin } from '../../../src/core/messages/injected-text';
import { commandsInScript, keptEdit } from '../../../src/core/messages/tool-scripts';
import { sameInAll } from '../../../src/core/model/tokens';
import { signedBytes } from '../../../src/core/providers/anthropic-framing';
import { locatorOf } from '../../../src/core/formats/logs/request-lines';
import { Coverage } from '../../../src/core/formats/reader/coverage';
import { profileOf, reportOf } from '../../support/profile';

const span = (attributes = {}) => ({
  traceId: 't',
  spanId: 's',
  name: 'chat',
  startTime: 1_790_000_000,
  attributes,
});
const times = (count, value) => Array.from({ length: count }, () => value);
const traceOf = async (records) => (await profileOf(records)).analysis.trace;
const resultOf = async (records) => (await traceOf(records)).blocks.find(({ kind }) => kind === 'toolResult');

describe('recognising a format', () => {
  const header = { type: 'session', id: 's', cwd: '/shop', timestamp: '2026-10-05T09:00:00Z' };
  const early = { id: 's', timestamp: '2025-08-05T09:00:00Z', instructions: null };
  const asked = { role: 'user', content: 'Count.' };
  const nested = (levels) => (levels === 0 ? span() : { inner: nested(levels - 1) });
  const after = (count) => ({ ...Object.fromEntries(times(count, 1).entries()), last: span() });

  test.each([
    ['50 records of a list', [...times(49, {}), header], [...times(50, {}), header]],
    ['9 levels of containers', nested(9), nested(10)],
    ['3 items of a container', [{}, {}, span()], [{}, {}, {}, span()]],
    ['30 members of a container', after(29), after(30)],
    ['3 items for a message', [{}, {}, asked], [{}, {}, {}, asked]],
    ["4 fields of Codex's first header", { ...early, git: {} }, { ...early, git: {}, more: 1 }],
  ])('looks through %s', (_, within, beyond) => {
    expect([within, beyond].map((value) => recogniseFormat(value) !== undefined)).toEqual([true, false]);
  });

  test("looks through 6 messages for mini-swe-agent's output", () => {
    const output = { role: 'user', content: '<returncode>0</returncode>' };
    const idAfter = (count) => recogniseFormat([...times(count, asked), output]).id;
    expect([5, 6].map(idAfter)).toEqual(['mini-swe-agent', 'messages']);
  });

  test('is doubted from the second message that was not read', () => {
    const doubtsAfter = (count) => {
      const coverage = new Coverage({ threads: [], format: { name: 'made-up' } });
      for (const value of times(count, asked)) coverage.note({ value, source: { line: 1 } }, false);
      return coverage.problems().length;
    };
    expect([1, 2].map(doubtsAfter)).toEqual([0, 1]);
  });
});

test('a key of a span is read to its 16th step', () => {
  const stepsOf = (count) => {
    const [item] = new Attributes({ [`p.0.${times(count - 1, 'k').join('.')}`]: 1 }).list('p');
    return JSON.stringify(item).split('k').length;
  };
  expect([15, 16, 17].map(stepsOf)).toEqual([15, 16, 16]);
});

describe('a request joins a conversation', () => {
  const said = (...keys) => keys.map((key) => ({ key, isReply: true }));

  test('that has half of its messages', () => {
    const conversations = new Conversations();
    conversations.note('a', said(1, 2, 3, 4, 5, 6), []);
    expect(conversations.find(said(9, 8, 7, 4, 5, 6))).toBe('a');
    expect(conversations.find(said(9, 8, 7, 10, 5, 6))).toBeUndefined();
  });

  test.each([
    [7, 'first'],
    [8, undefined],
  ])('through a common message, unless 8 later ones hold that too: %i', (count, expected) => {
    const conversations = new Conversations();
    conversations.note('first', said(1, 2), []);
    for (let n = 1; n <= count; n++) conversations.note(`${n}`, said(10 * n, 10 * n + 1, 2), []);
    expect(conversations.find(said(5, 6, 2))).toBe(expected);
  });
});

test.each([
  [86_399, 86_399_000],
  [86_400, 0],
])('a latency of %i s dates a request earlier only if it is under a day', async (seconds, earlierMs) => {
  const entry = {
    messages: [{ role: 'user', content: 'Hi' }],
    response: {},
    timestamp: 1_790_000_000,
    latency_sec: seconds,
  };
  expect((await traceOf([entry])).threads[0].calls[0].timeMs).toBe(1_790_000_000_000 - earlierMs);
});

describe("a span's count of Claude's input", () => {
  const callOf = async (content, tokens) => {
    const attributes = {
      'gen_ai.request.model': 'claude-sonnet-4-5',
      'gen_ai.usage.input_tokens': tokens,
      'gen_ai.input.messages': JSON.stringify(content ? [{ role: 'user', content }] : []),
    };
    return (await reportOf([span(attributes)])).threads[0].calls[0];
  };

  test('is set aside below 7 tokens', async () => {
    expect([(await callOf('', 7)).basis, (await callOf('', 6)).basis]).toEqual(['billed', 'estimated']);
  });

  test('is set aside below half of the visible request', async () => {
    const text = 'Count the crates. '.repeat(200);
    const { estimatedTokens } = await callOf(text, 1000);
    const basisAt = async (share) => (await callOf(text, Math.round(estimatedTokens * share))).basis;
    expect([await basisAt(0.53), await basisAt(0.47)]).toEqual(['billed', 'estimated']);
  });
});

test.each([
  [1000, 0, 700],
  [0, 1000, 400],
])(
  'beside %i visible and %i signed tokens, an output of %i sizes hidden thinking',
  (visible, signed, least) => {
    const isSizedAt = (outputTokens) => {
      const thinking = { kind: 'thinking', isSizeUnknown: true, size: sameInAll(signed) };
      new HiddenThinking().size(
        [thinking, { kind: 'text', size: sameInAll(visible) }],
        'o200k',
        outputTokens,
        0,
      );
      return !thinking.isSizeUnknown;
    };
    expect([least, least - 1].map(isSizedAt)).toEqual([true, false]);
  },
);

test.each([400, 4000])(
  'thinking with a signature of %i characters is whole if that is at most a tenth and 60 bytes longer',
  (chars) => {
    const signature = 'A'.repeat(chars);
    const least = Math.floor((signedBytes(signature) - 60) / 1.1) + 1;
    const isHidden = (length) => signedThinkingDraft('x'.repeat(length), signature).isSizeUnknown === true;
    expect([least + 1, least - 2].map(isHidden)).toEqual([false, true]);
  },
);

test("Gemini's signature is sized at a token for 5 characters, and unseen media at 1,500", () => {
  const parts = [
    { thoughtSignature: 'A'.repeat(500), fileData: { mimeType: 'image/png', fileUri: 'files/1' } },
  ];
  const drafts = gemini.messageDrafts({ role: 'model', parts }, { toolCall: () => undefined });
  expect(drafts.map(({ size }) => size.o200k)).toEqual([100, 1500]);
});

test('an origin is looked for in the first 500 characters', () => {
  const layerAfter = (count) =>
    withOrigin({ layer: 'user', kind: 'prompt', text: `${' '.repeat(count)}<a>` }, [[/^<a>/, 'system', 'A']])
      .layer;
  expect([497, 498].map(layerAfter)).toEqual(['system', 'user']);
});

test('an edit is kept up to 32,000 characters, and a script is read up to 4,000', () => {
  expect([32_000, 32_001].map((count) => keptEdit('a', '', 'x'.repeat(count)).after.length)).toEqual([
    32_000, 0,
  ]);
  const commandAt = (count) => commandsInScript('tools.exec({cmd: "ls"})'.padEnd(count));
  expect([4000, 4001].map(commandAt)).toEqual(['ls', undefined]);
});

test("OpenHands' observations stop growing at 30,000 characters", async () => {
  const sizeAt = async (chars) => {
    const reply = { id: 1, source: 'agent', action: 'run', args: { command: 'ls' } };
    const output = { id: 2, source: 'agent', observation: 'run', content: 'box '.repeat(chars / 4) };
    return (await resultOf([reply, output])).size.o200k;
  };
  expect(await sizeAt(29_000)).toBeLessThan(await sizeAt(30_000));
  expect(await sizeAt(31_000)).toBe(await sizeAt(30_000));
});

describe('an exit code counts near the end of a result', () => {
  const geminiRun = (result) => [
    {
      type: 'gemini',
      id: 'g',
      model: 'gemini-3-flash',
      content: '',
      toolCalls: [{ id: 'c', name: 'run_shell_command', args: {}, result }],
    },
  ];
  const copilotRun = (content) => [
    { type: 'assistant.message', data: { content: 'Running it.' } },
    { type: 'tool.execution_complete', data: { toolCallId: 'c', result: { content } } },
  ];

  test.each([
    ['Gemini CLI', geminiRun, '\nExit Code: 1', 300],
    ['Copilot CLI', copilotRun, 'exit code 1>', 100],
  ])('of %s', async (_, run, footer, chars) => {
    const isErrorAt = async (count) => (await resultOf(run(`out ${footer.padEnd(count)}`))).isError;
    expect([await isErrorAt(chars), await isErrorAt(chars + 1)]).toEqual([true, false]);
  });
});

test('a part of a request has its own line down to 8 levels', () => {
  const lineAt = (levels) => {
    const value = times(levels, 'content').reduce((inner, key) => ({ [key]: inner }), 'Count.');
    const bytes = Buffer.from(JSON.stringify(value, null, 1));
    const source = { file: 'a.json', line: 1, byteOffset: 0, byteLength: bytes.length };
    return locatorOf({ value, bytes, source })('Count.', 0, 1).line;
  };
  expect([8, 9].map(lineAt)).toEqual([9, 1]);
});
