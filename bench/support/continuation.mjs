import { readFileSync } from 'node:fs';
import { ClaudeSession, filler } from '../../test/support/claude-session';
import { jsonLines } from '../../test/support/json-lines';

const TAIL_BYTES = 2 ** 22;

/** Gives a function that makes the lines of a transcript's next call. */
export function nextCalls(file) {
  const session = continuationOf(file);
  return () => {
    const written = session.records.length;
    return jsonLines(
      session.tool('Bash', { command: `./stock ${written}` }, filler(100)).records.slice(written),
    );
  };
}

/** The same for a Codex rollout. Each call is seen before its bill, so its use of the cache must be predicted. */
export function nextRolloutCalls() {
  let count = 0;
  const item = (payload) => ({ type: 'response_item', payload });
  return () => {
    const usage = { input_tokens: 170_000 + 1500 * count, output_tokens: 20, total_tokens: ++count };
    const info = { last_token_usage: usage, total_token_usage: usage };
    const command = { name: 'exec_command', arguments: JSON.stringify({ cmd: `./stock ${count}` }) };
    const endOfLast = [
      { type: 'event_msg', payload: { type: 'token_count', info } },
      item({ type: 'function_call_output', call_id: `next-${count - 1}`, output: filler(100) }),
    ];
    const call = item({ type: 'function_call', call_id: `next-${count}`, ...command });
    return jsonLines(count === 1 ? [call] : [...endOfLast, call]);
  };
}

/** A session that goes on from the last reply of a Claude Code transcript. */
function continuationOf(file) {
  const lines = readFileSync(file).subarray(-TAIL_BYTES).toString().trim().split('\n').slice(1);
  const records = lines
    .map((line) => JSON.parse(line))
    .filter(({ uuid, isSidechain }) => uuid && !isSidechain);
  const { message, sessionId } = records.findLast((record) => record.message?.usage?.output_tokens);
  const { input_tokens, cache_read_input_tokens, cache_creation_input_tokens } = message.usage;
  const session = new ClaudeSession({
    name: 'appended',
    model: message.model,
    unrecordedTokens: 2000,
    sessionId,
  });
  session.lastUuid = records.at(-1).uuid;
  session.storedTokens = input_tokens + cache_read_input_tokens + cache_creation_input_tokens;
  return session;
}
