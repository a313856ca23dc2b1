import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { WIRES } from './wires';

const OUTPUT_TOKENS = 25;
const CHARS_PER_TOKEN = 4;

/**
 * A model API on a socket file. `reply({ turn, compactions, request, summarised })` scripts the conversation, and gives
 * `{ text }`, `{ shell }` or `{ tool: { name, input } }`, with any of `inputTokens`, `cacheReadTokens` and
 * `outputTokens`, and `writesCache` for Claude. Summaries and side calls, such as for a title, are answered without it.
 * `summarised` resolves when the first summary is asked for.
 */
export async function startMockModel(socket, agent, { reply, summary }) {
  const calls = [];
  const count = (kind) => calls.filter((call) => call.kind === kind).length;
  let noteSummary;
  const summarised = new Promise((resolve) => (noteSummary = resolve));

  async function answer(wire, url, request) {
    const isSummary = agent.asksForSummary.test(JSON.stringify(wire.messagesOf(request).slice(-2)));
    const kind = isSummary ? 'summary' : agent.isTurn(request) ? 'turn' : 'side';
    const step =
      kind === 'turn'
        ? await reply({ turn: count('turn'), compactions: count('summary'), request, summarised })
        : { text: isSummary ? summary : 'A side answer' };
    const {
      inputTokens = Math.ceil(JSON.stringify(request).length / CHARS_PER_TOKEN),
      cacheReadTokens = 0,
      outputTokens = OUTPUT_TOKENS,
    } = step;
    const usage = { inputTokens, cacheReadTokens, outputTokens };
    const model = request.model ?? /models\/([^:]+)/.exec(url)[1];
    const call = { id: `msg_mock${calls.length}`, kind, model, usage, request };
    calls.push(call);
    if (isSummary) noteSummary();
    return {
      ...call,
      writesCache: step.writesCache,
      text: step.text,
      tool: step.shell ? agent.shellTool(step.shell) : step.tool,
    };
  }

  async function serve(incoming, response) {
    const wire = WIRES.find(({ path }) => path.test(incoming.url));
    if (!wire) return void response.writeHead(404).end();
    // An agent that ends may cut off a side call.
    const request = await json(incoming).catch(() => undefined);
    if (!request) return void response.destroy();
    const answered = await answer(wire, incoming.url, request);
    const isStream = request.stream === true || incoming.url.includes(':stream');
    response.writeHead(200, { 'content-type': isStream ? 'text/event-stream' : 'application/json' });
    response.end(isStream ? wire.stream(answered) : JSON.stringify(wire.whole(answered)));
  }

  const failures = [];
  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error) => {
      failures.push(error);
      // An agent does not try again after this status.
      response.writeHead(400).end();
    });
  }).listen(socket);
  await once(server, 'listening');
  /** Throws what the script threw, if it did. */
  function close() {
    server.close().closeAllConnections();
    if (failures.length > 0) throw failures[0];
  }
  return { calls, close };
}
