import { listInstructions } from '../../src/core/report/queries/instruction-list';
import { ClaudeSession } from './claude-session';
import { profileOf } from './profile';

/** Takes steps as conduct-cases.ts writes them. A function is given the session. */
export function sessionOf(steps) {
  const session = new ClaudeSession();
  for (const step of steps) {
    if (typeof step === 'function') step(session);
    else if (Array.isArray(step)) session.tool(step[0], step[1], step[2] ?? 'Done.', step[3]);
    else if (step.reply) session.reply(step.reply);
    else if (step.path)
      session.attachment({ type: 'nested_memory', path: step.path, content: { content: step.content } });
    else (session.records.at(-1)?.type === 'user' ? session.reply() : session).user(step);
  }
  return session.reply();
}

export async function instructionsOf(steps, options = {}) {
  return listInstructions((await profileOf(sessionOf(steps).records, options)).analysis);
}

export const rulesOf = async (steps, options = {}) =>
  (await instructionsOf(steps, options)).filter(({ kind }) => kind === 'rule');
