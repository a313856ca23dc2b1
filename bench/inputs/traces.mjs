// Writes made-up work in the formats and shapes that strain different parts of the program.
import { appendFileSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ClaudeSession, text, toolUse } from '../../test/support/claude-session';
import { jsonLines } from '../../test/support/json-lines';
import { Work } from './work.mjs';

const COMPACTION_TOKENS = 165_000;
const CALLS_TO_A_WRITE = 100;
const MODEL = 'claude-sonnet-4-6';

const timeAt = (call) => new Date(Date.UTC(2026, 9, 5, 9) + call * 8000).toISOString();
const tokensOf = (value) => Math.ceil(JSON.stringify(value).length / 3.5);
const replyOf = ({ id, remark, tool, input }) => [
  ...(remark ? [text(remark)] : []),
  toolUse(id, tool, input),
];

/** Calls `next` for more records until the file has `megabytes`. */
function fill(file, megabytes, next) {
  writeFileSync(file, '');
  while (statSync(file).size < megabytes * 1e6)
    appendFileSync(file, jsonLines(Array.from({ length: CALLS_TO_A_WRITE }, next).flat()));
}

function addStep(session, step) {
  // Some pauses outlast the cache.
  const isCold = step.request?.length % 5 === 0;
  if (step.request) session.wait(isCold ? 900 : 30).user(step.request);
  const usage = isCold ? { read: 0, write: session.storedTokens + session.addedTokens } : {};
  // Claude Code writes most results twice: for the model, and for its own display.
  const extra = { isError: step.isError, toolUseResult: { stdout: step.output } };
  session.reply(replyOf(step), usage).result(step.id, step.output, extra);
}

export function transcript(file, megabytes) {
  const work = new Work();
  const session = new ClaudeSession();
  let writtenCount = 0;
  fill(file, megabytes, () => {
    if (session.storedTokens > COMPACTION_TOKENS) session.compact(work.text('prose', 6000));
    addStep(session, work.step());
    const records = session.records.slice(writtenCount);
    // The session names each record by its place in the list, so the list must keep its length.
    session.records.fill(null, writtenCount);
    writtenCount = session.records.length;
    return records;
  });
}

/** Nothing is ever compacted, so the last window holds every block. */
export function longThread(file, calls) {
  const work = new Work();
  const session = new ClaudeSession();
  for (let call = 0; call < calls; call++) addStep(session, work.step(150));
  writeFileSync(file, jsonLines(session.records));
}

export function subAgents(file, count) {
  const work = new Work();
  const main = new ClaudeSession().user(work.request());
  const folder = join(file.replace(/\.jsonl$/, ''), 'subagents');
  mkdirSync(folder, { recursive: true });
  for (let index = 0; index < count; index++) {
    const agentId = `a${index}`;
    const [prompt, answer] = [work.request(), work.text('prose', 800)];
    const agent = new ClaudeSession({ name: `${agentId}-`, agentId, isSidechain: true }).user(prompt);
    for (let call = 0; call < 20; call++) addStep(agent, { ...work.step(), request: undefined });
    writeFileSync(join(folder, `agent-${agentId}.jsonl`), jsonLines(agent.reply(answer).records));
    const input = { subagent_type: 'Explore', description: `Trace ${work.name()}`, prompt };
    main.tool('Agent', input, answer, { toolUseResult: { agentId } });
  }
  writeFileSync(file, jsonLines(main.reply().records));
}

/** Gives the lines of a request log in turn, each with the whole history so far. */
function requestMaker(work, toolCount) {
  const tools = Array.from({ length: toolCount }, (_, index) => work.toolDefinition(index));
  const system = work.text('prose', 8000);
  const messages = [{ role: 'user', content: work.request() }];
  let [storedTokens, addedTokens] = [0, tokensOf([tools, system, messages])];
  return () => {
    const step = work.step();
    const content = replyOf(step);
    const usage = {
      input_tokens: 0,
      cache_read_input_tokens: storedTokens,
      cache_creation_input_tokens: addedTokens,
      output_tokens: tokensOf(content),
    };
    const cache_control = { type: 'ephemeral' };
    const request = { model: MODEL, max_tokens: 4000, cache_control, tools, system, messages: [...messages] };
    const response = {
      id: `msg_${step.id}`,
      type: 'message',
      role: 'assistant',
      model: MODEL,
      content,
      usage,
    };
    const result = { type: 'tool_result', tool_use_id: step.id, content: step.output };
    messages.push({ role: 'assistant', content }, { role: 'user', content: [result] });
    storedTokens += addedTokens;
    addedTokens = tokensOf(messages.slice(-2));
    return { timestamp: timeAt(work.stepCount), request, response };
  };
}

export function requestLog(file, megabytes) {
  const next = requestMaker(new Work(), 20);
  writeFileSync(file, '');
  while (statSync(file).size < megabytes * 1e6) appendFileSync(file, jsonLines([next()]));
}

export function manyTools(file, toolCount) {
  writeFileSync(file, jsonLines(Array.from({ length: 20 }, requestMaker(new Work(), toolCount))));
}

/** One pretty-printed document, whose list holds conversations of 60 calls. */
function writeDocument(file, megabytes, [opening, closing], itemOf) {
  const work = new Work();
  let next;
  writeFileSync(file, opening);
  for (let call = 0; statSync(file).size < megabytes * 1e6; call++) {
    if (call % 60 === 0) next = requestMaker(work, 20);
    appendFileSync(file, (call > 0 ? ',\n' : '\n') + JSON.stringify(itemOf(next()), null, 2));
  }
  appendFileSync(file, `\n${closing}\n`);
}

export function archive(file, megabytes) {
  const url = 'https://api.anthropic.com/v1/messages';
  writeDocument(file, megabytes, ['{\n"log": {"entries": [', ']}}'], ({ timestamp, request, response }) => ({
    startedDateTime: timestamp,
    request: { method: 'POST', url, postData: { text: JSON.stringify(request) } },
    response: { status: 200, content: { text: JSON.stringify(response) } },
  }));
}

/** It makes many more objects than an archive of its size, whose bodies are strings. */
export function requestArray(file, megabytes) {
  writeDocument(file, megabytes, ['[', ']'], (line) => line);
}

export function rollout(file, megabytes) {
  const work = new Work();
  const record = (type, payload) => ({ timestamp: timeAt(work.stepCount), type, payload });
  const item = (payload) => record('response_item', payload);
  const said = (role, type, words) => ({ type: 'message', role, content: [{ type, text: words }] });
  let [inputTokens, cachedTokens, totalTokens] = [9000, 0, 0];
  fill(file, megabytes, () => {
    const { id, request, remark, input, output } = work.step();
    const records = [];
    if (work.stepCount === 1)
      records.push(
        record('session_meta', { id: 'made-up', cwd: '/work/greenhouse', cli_version: '0.130.0' }),
      );
    if (inputTokens > COMPACTION_TOKENS) {
      records.push(record('compacted', { message: work.text('prose', 6000) }));
      [inputTokens, cachedTokens] = [11_000, 8960];
    }
    if (request)
      records.push(record('turn_context', { model: 'gpt-5.4' }), item(said('user', 'input_text', request)));
    if (remark) records.push(item(said('assistant', 'output_text', remark)));
    const cmd = input.command ?? (input.pattern ? `rg ${input.pattern}` : `cat ${input.file_path}`);
    inputTokens += request ? tokensOf(request) : 0;
    const outputTokens = tokensOf([remark, cmd]);
    const info = {
      total_token_usage: { total_tokens: (totalTokens += inputTokens + outputTokens) },
      last_token_usage: {
        input_tokens: inputTokens,
        cached_input_tokens: cachedTokens,
        output_tokens: outputTokens,
      },
    };
    records.push(
      item({ type: 'function_call', call_id: id, name: 'exec_command', arguments: JSON.stringify({ cmd }) }),
      record('event_msg', { type: 'token_count', info }),
      item({
        type: 'function_call_output',
        call_id: id,
        output: `Process exited with code 0\nOutput:\n${output}`,
      }),
    );
    cachedTokens = inputTokens - (inputTokens % 128);
    inputTokens += outputTokens + tokensOf(output);
    return records;
  });
}
