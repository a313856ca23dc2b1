import { filler } from './claude-session';
import { profileOf, reportFrom } from './profile';

// Made-up requests of an agent that looks up parcels.

export const MARKER = { type: 'ephemeral' };
export const RULES_TEXT = filler(200, 'rule');

export const at = (seconds) => new Date(Date.UTC(2026, 9, 5, 9, 0, 0) + seconds * 1000).toISOString();
export const marked = (text, marker = MARKER) => [{ type: 'text', text, cache_control: marker }];

export const tool = (name, extra = {}) => ({
  name,
  description: `Finds a ${name} by its number.`,
  input_schema: { type: 'object', properties: { number: { type: 'string' }, depot: { type: 'string' } } },
  ...extra,
});

/** An opening question and `turns` answers, each with the question after it. */
export function messagesOf(turns, topic = 'parcel') {
  const turn = (n) => [
    { role: 'assistant', content: `The ${topic} of round ${n} is on its shelf.` },
    { role: 'user', content: filler(80, `${topic} of round ${n}`) },
  ];
  return [
    { role: 'user', content: filler(80, topic) },
    ...Array.from({ length: turns }, (_, n) => turn(n)).flat(),
  ];
}

/** A line of a request log: a turn in a growing history, cached by a top-level marker. */
export function claude(turn, changes = {}, seconds = turn * 10) {
  const body = {
    model: 'claude-sonnet-4-6',
    max_tokens: 200,
    cache_control: MARKER,
    tools: [tool('parcel'), tool('shelf')],
    system: RULES_TEXT,
    messages: messagesOf(turn),
  };
  return { timestamp: at(seconds), request: { ...body, ...changes } };
}

export function gpt(model, turn, changes = {}, seconds = turn * 10) {
  const { system = RULES_TEXT, ...rest } = { system: undefined, ...changes };
  const messages = [{ role: 'system', content: system }, ...messagesOf(turn)];
  return { timestamp: at(seconds), request: { model, messages, ...rest } };
}

/** Calls are in the order of their lines, whatever their thread. */
export async function cacheOf(records) {
  const profile = await profileOf(records);
  const report = reportFrom(profile);
  const calls = report.threads.flatMap((thread) => thread.calls).sort((a, b) => a.line - b.line);
  const findings = report.findings.filter(({ rule }) => rule.startsWith('cache-'));
  return { profile, report, calls, last: calls.at(-1), findings };
}
