import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { beforeFooterOf } from '../../../src/core/agents/tools';
import { findInJson } from '../../../src/core/basics/find-in-json';
import { rendererOf } from '../../../src/core/messages/rendering';
import { declarationOf } from '../../../src/core/messages/rendering/typescript-tools';
import { Catalogue } from '../../../src/core/providers/catalogue';
import { readerHost } from '../../../src/engine/read/reader-host';
import { attachmentDrafts } from '../../../src/core/formats/agents/claude-code/attachments';
import { plainModelName } from '../../../src/core/providers/models';
import { offerOf } from '../../../src/core/providers/sellers';
import { ClaudeSession, text, thinking } from '../../support/claude-session';
import { FAILED, requestLog } from '../../support/findings';
import { profileOf, reportOf } from '../../support/profile';
import { testBothSides, times } from '../../support/sides';

const traceOf = async (records) => (await profileOf(records)).analysis.trace;
const blockOf = async (records, test) => (await traceOf(records)).blocks.findLast(test);
const ofKind = (wanted) => (block) => block.kind === wanted;
const asked = () => new ClaudeSession().user('Count.');

describe('the text that is kept for the rules', () => {
  const isKept = async (session, kind) =>
    (await blockOf(session.reply().records, ofKind(kind))).text !== undefined;
  const result = (options) => (n) => isKept(asked().tool('Bash', {}, 'x'.repeat(n), options), 'toolResult');
  async function keptPrompts(count) {
    const log = times(count, (n) => requestLog({ system: `It is ${n} past.`, calls: [] })).flat();
    return (await traceOf(log)).blocks.filter((block) => block.text?.endsWith(' past.')).length;
  }

  testBothSides([
    ['of a prompt', (n) => isKept(asked().user('x'.repeat(n)), 'prompt'), [64_000, true], [64_001, false]],
    [
      'of a call',
      (n) => isKept(asked().tool('weigh', { a: 'x'.repeat(n) }, ''), 'toolCall'),
      [3950, true],
      [4001, false],
    ],
    ['of a result', result({}), [400, true], [401, false]],
    ['of an error', result(FAILED), [4000, true], [4001, false]],
    ['of system prompts that differ', keptPrompts, [100, 100], [101, 100]],
  ]);
});

describe('Claude Code', () => {
  async function hiddenTokens(output_tokens) {
    const { records } = asked().reply([thinking(), text('')], { usage: { output_tokens } });
    return (await blockOf(records, ofKind('thinking'))).size.claudeOld;
  }
  async function deferredTokens() {
    const { records } = asked()
      .tool('ToolSearch', {}, [{ type: 'tool_reference', tool_name: 'van' }])
      .reply();
    return (await blockOf(records, ({ label }) => label === 'van')).size.claudeOld;
  }
  const costAt = async (usage) => (await reportOf(asked().reply('Done.', { usage }).records)).totals.costUsd;
  const factorAt = async (usage) => Number(((await costAt(usage)) / (await costAt({}))).toFixed(3));
  const skillIn = async (chars) => {
    const { records } = asked()
      .user(`Base directory for this skill: /${'a'.repeat(chars)}/weigh\nWeigh.`, { isMeta: true })
      .reply();
    return (await blockOf(records, ({ setup }) => setup))?.setup[0].name === 'weigh';
  };
  async function listedShare(chars) {
    const content = '- weigh: Weighs.'.padEnd(chars, '.');
    const { records } = asked().attachment({ type: 'skill_listing', content }).reply();
    return Number((await blockOf(records, ({ setup }) => setup)).setup[0].share.toFixed(1));
  }

  testBothSides([
    ['hidden thinking is the output less 9 tokens of framing', hiddenTokens, [509, 500]],
    ['a tool whose definition is not in the file starts at 900 tokens', deferredTokens, [1, 900]],
    [
      'a batch costs half, and the US a tenth more',
      factorAt,
      [{ service_tier: 'batch' }, 0.5],
      [{ inference_geo: 'us' }, 1.1],
    ],
    ["a skill's folder may have the longest path", skillIn, [4096, true], [4200, false]],
    ['the 30 tokens around a listing weigh as much as 120 characters', listedShare, [120, 0.5]],
  ]);
});

describe('Codex', () => {
  const item = (payload, ms = 0) => ({ type: 'response_item', timestamp: 1_790_000_000_000 + ms, payload });
  const said = (role, ms) =>
    item({ type: 'message', role, content: [{ type: 'input_text', text: `At ${ms}.` }] }, ms);
  async function isError(output) {
    const call = item({ type: 'function_call', call_id: 'c', name: 'shell', arguments: '{}' });
    const records = [call, item({ type: 'function_call_output', call_id: 'c', output })];
    return (await blockOf(records, ofKind('toolResult'))).isError === true;
  }
  async function ownCalls(pauseMs) {
    const header = { ...item({ id: 'b', forked_from_id: 'a' }), type: 'session_meta' };
    const records = [
      header,
      said('user', 0),
      said('assistant', pauseMs),
      said('user', pauseMs),
      said('assistant', 9000),
    ];
    return (await traceOf(records)).threads[0].calls.length;
  }
  async function addedTokens(make, size) {
    const tokensAt = async (own) =>
      (await traceOf([item(make(own)), said('assistant', 0)])).blocks[0].size.o200k;
    return Math.round((await tokensAt(size)) - (await tokensAt(undefined)));
  }
  const message = (chars = 0) => ({
    type: 'agent_message',
    content: [{ text: 'Hi.', encrypted_content: 'A'.repeat(chars) }],
  });
  const tools = (type = 'tool_search_output') => ({ type, tools: [{ type: 'function', name: 'weigh' }] });

  testBothSides([
    [
      'an exit code counts in the first 4,000 characters',
      (n) => isError(`Command: ${'\nExit code: 1'.padStart(n - 9, 'x')}`),
      [4000, true],
      [4001, false],
    ],
    [
      'and in the last 200',
      (n) => isError(`{"output":"",${'"metadata":{"exit_code":1,'.padEnd(n - 2)}}}`),
      [200, true],
      [201, false],
    ],
    ["a fork's copy of its parent ends at a pause of a second", ownCalls, [1000, 1], [1001, 2]],
    ['an encrypted message has 5.3 characters a token', (n) => addedTokens(message, n), [5300, 1000]],
    ['added tools are introduced in 94 tokens', (type) => addedTokens(tools, type), ['additional_tools', 94]],
  ]);
});

describe('other readers', () => {
  async function clineTokens(chars) {
    const reply = { role: 'assistant', content: [{ type: 'tool_use', id: 'c', name: 'run', input: {} }] };
    const result = {
      role: 'user',
      content: [{ type: 'tool_result', tool_use_id: 'c', content: ' box'.repeat(chars / 4) }],
    };
    const session = {
      version: 1,
      updated_at: '',
      agent: 'lead',
      sessionId: 's',
      messages: [reply, result, reply],
    };
    return Math.round((await blockOf([session], ofKind('toolResult'))).size.o200k / 100);
  }
  async function statedUsd(copilotUsageNanoAiu) {
    const attrs = { model: 'gpt-5.4', inputTokens: 900, outputTokens: 9, copilotUsageNanoAiu };
    const entry = {
      ts: 1_790_000_000_000,
      dur: 0,
      sid: 's',
      type: 'llm_request',
      name: 'chat',
      spanId: '1',
      status: 'ok',
      attrs,
    };
    return (await traceOf([entry])).stated.costUsd;
  }

  testBothSides([
    ["Cline's results stop growing at 8,000 characters", clineTokens, [7600, 19], [8000, 20], [9000, 20]],
    ["a hundred of Copilot's credits are a dollar", statedUsd, [100e9, 1]],
    [
      "Gemini CLI's footer lies in the last 64 characters",
      (n) => beforeFooterOf(`out${'Process Group PGID: 7'.padEnd(n)}`),
      [64, 'out'],
      [65, undefined],
    ],
    [
      'a text is found in its source behind 200 letters of our own',
      (n) => findInJson(JSON.stringify('ledger'.repeat(9)), 'x'.repeat(n) + 'ledger'.repeat(9)) !== undefined,
      [200, true],
      [201, false],
    ],
    [
      'a body is unpacked up to 64 MB',
      (n) =>
        readerHost.unpack([gzipSync(Buffer.alloc(n), { level: 1 }).toString('hex')], 'hex', 'gzip').length ===
        n,
      [2 ** 26, true],
      [2 ** 26 + 1, false],
    ],
  ]);
});

describe('a provider', () => {
  const nested = (levels) => (levels ? { type: 'array', items: nested(levels - 1) } : { type: 'boolean' });
  const shows = (schema) =>
    declarationOf({ name: 'a', schema: { type: 'object', properties: schema } }).includes('boolean');
  const wide = (count) =>
    Object.fromEntries(times(count, (n) => [`p${n}`, { type: n + 1 < count ? 'string' : 'boolean' }]));
  const gemini = (model) => {
    const renderer = rendererOf('gemini', model);
    return [renderer.image({ width: 99, height: 99 }).o200k, renderer.pdf.pageTokens];
  };
  const builtIn = (shape) =>
    rendererOf(shape).toolDefinition({ name: 'crane', builtIn: 'crane', schema: {} }).size.o200k;
  const catalogue = new Catalogue({});
  const inputRateAt = (time) => catalogue.rates('deepseek-chat', Date.parse(`2025-06-01T${time}Z`), 0).input;

  testBothSides([
    ['is shown a schema 40 levels deep', (n) => shows({ a: nested(n) }), [38, true], [41, false]],
    ['is shown 20,000 types of one', (n) => shows(wide(n)), [19_990, true], [20_010, false]],
    [
      "sizes Gemini 3's images and pages anew",
      gemini,
      ['gemini-2.5-pro', [258, 258]],
      ['gemini-3-flash', [1120, 560]],
    ],
    [
      'is taken to define a tool of its own in 300 tokens',
      builtIn,
      ['anthropic', 300],
      ['openai-responses', 300],
    ],
    [
      'changes its price on the half hour',
      (time) => inputRateAt(time) < inputRateAt('12:00'),
      ['00:29', true],
      ['00:31', false],
      ['16:29', false],
      ['16:31', true],
    ],
  ]);
});

describe('a name is read', () => {
  const skillIn = async (chars) => {
    const line = `${'Base directory for this skill: '.padEnd(chars - 6, 'x')}/weigh`;
    return (
      await blockOf(asked().user(line, { isMeta: true }).reply().records, ({ layer }) => layer === 'memory')
    ).label;
  };

  testBothSides([
    [
      'for 200 characters of a model',
      (n) => plainModelName('/gpt-5'.padStart(n, 'x')),
      [200, 'gpt-5'],
      [201, 'gpt-'],
    ],
    [
      'for 300 of its seller and variant',
      (n) => JSON.stringify(offerOf('/gpt-5'.padStart(n, 'x'))).includes('gpt-5'),
      [300, true],
      [301, false],
    ],
    ["for 500 of a skill's folder", skillIn, [500, 'Skill weigh'], [501, 'Skill weig']],
  ]);
});

test('an attachment whose text is not recorded has a fixed estimate for its wording', () => {
  const WORDING_TOKENS = {
    skill_listing: 30,
    invoked_skills: 40,
    nested_memory: 30,
    deferred_tools_delta: 80,
    agent_listing_delta: 60,
    mcp_instructions_delta: 45,
    task_reminder: 145,
    todo_reminder: 110,
    hook_success: 20,
    hook_additional_context: 20,
    diagnostics: 48,
    file: 70,
    edited_text_file: 128,
    selected_lines_in_ide: 60,
    compact_file_reference: 70,
    opened_file_in_ide: 60,
    date_change: 45,
    total_tokens_reminder: 10,
    plan_mode_exit: 80,
    queued_command: 52,
  };
  const data = { hookEvent: 'SessionStart', content: 'Go.', prompt: 'Go.' };
  const tokensOf = (type) => attachmentDrafts({ attachment: { type, ...data } }, {})[0].framing.claudeOld;
  expect(Object.fromEntries(Object.keys(WORDING_TOKENS).map((type) => [type, tokensOf(type)]))).toEqual(
    WORDING_TOKENS,
  );
});
