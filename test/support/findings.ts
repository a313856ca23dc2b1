import { ClaudeSession, filler, toolUse } from './claude-session';
import { profileOf } from './profile';

/** Takes a session, or the records of any trace. */
export async function findingsOf(rule, trace, settings = {}) {
  const { findings } = await profileOf(trace.records ?? trace, { settings });
  return findings.filter((finding) => finding.rule === rule);
}

export const started = (options = {}) =>
  new ClaudeSession({ unrecordedTokens: 3000, ...options }).user('Sort the depot shelves by weight.');

export const FAILED = { isError: true };

/** Calls that trip no rule. */
export function work(session, calls, lines = 1) {
  for (let n = 0; n < calls; n++) {
    const shelf = session.records.length;
    session.tool('Bash', { command: `./stock ${shelf}` }, filler(lines, `crate ${shelf}`));
  }
  return session;
}

export const read = (session, path, text, range = {}) =>
  session.tool('Read', { file_path: `/depot/${path}`, ...range }, text);

export const edit = (session, path, words = `step ${session.records.length}`) =>
  session.tool('Edit', { file_path: `/depot/${path}`, new_string: words }, 'Updated.');

export const toolNamed = (name, description = `Looks after ${name}. ${filler(3, name)}`) => ({
  name,
  description,
  input_schema: { type: 'object', properties: {} },
});

/** A request log in which the model calls the named tools, one a request. `change` may edit a request's messages. */
export function requestLog({
  tools = [toolNamed('weigh')],
  calls = ['weigh'],
  system = 'You run a depot.',
  task = 'Weigh every crate.',
  change = (messages, _index) => messages,
}) {
  const messages: unknown[] = [{ role: 'user', content: task }];
  return [...calls, undefined].map((name, index) => {
    const request = {
      model: 'claude-sonnet-4-6',
      max_tokens: 100,
      system,
      tools,
      messages: change([...messages], index),
    };
    const id = `toolu_${index}`;
    const content = [
      name ? { type: 'tool_use', id, name, input: { crate: index } } : { type: 'text', text: 'Done.' },
    ];
    messages.push(
      { role: 'assistant', content },
      {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: id, content: filler(10, `crate ${index}`) }],
      },
    );
    return { request, response: { id: `msg_${index}`, type: 'message', role: 'assistant', content } };
  });
}

/** 120 tool calls in a window that grows by 1,000 tokens a call. From 50,000 on, every second one fails. */
export function troubledRun(name) {
  const session = started({ name, sessionId: name });
  for (let n = 0; n < 120; n++) {
    session.reply([toolUse(`${name}${n}`, 'Bash', { command: `./stock ${n}` })], {
      read: (n + 2) * 1000,
      write: 1000,
    });
    session.result(`${name}${n}`, 'Counted.', { isError: n >= 47 && n % 2 === 0 });
  }
  return session.reply().records;
}
