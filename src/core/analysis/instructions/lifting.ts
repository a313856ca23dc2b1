import { concatMap } from '../../basics/concat-map';
import { PROSE_FILES } from './checks/check';
import type { Instruction } from '../facts';
import type { RuleBook } from './rule-book';
import type { Message } from './text/message';
import { holdsTerms, termsOf } from './text/terms';
import { has, type Token } from './text/tokens';

// Which rules a later message takes back.

/** "Do not edit files" holds until the person wants more than a look. */
export function isPause({ meaning, origin }: Instruction): boolean {
  if (meaning.isLasting || origin === 'file' || origin === 'system') return false;
  return meaning.checks.some(
    (check) =>
      check.kind === 'files' &&
      check.acts.includes('edit') &&
      check.paths.length === 0 &&
      (check.except.length === 0 || check.except[0] === PROSE_FILES[0]),
  );
}

export function goesOnLooking(message: Message): boolean {
  if (message.isAssent) return false;
  if (!message.isRequest) return message.isQuestion || message.rules.length > 0;
  return (
    message.wishes.some((wish) => has(wish, 'read')) &&
    !message.wishes.some((wish) => has(wish, 'edit', 'rework', 'add', 'remove'))
  );
}

export function rulesLiftedBy(message: Message, { spoken, written }: RuleBook): Instruction[] {
  if (spoken.length + written.length === 0) return [];
  return concatMap(message.lifts, ({ tokens, isStated }) => {
    const named = [...spoken, ...written].filter(
      (rule) => (isStated || rule.meaning.isBan) && covers(tokens, rule, isStated),
    );
    if (named.length > 0 || !isStated) return named;
    // "Forget that" is about the last thing that was laid down.
    const lastSaid = spoken.at(-1)?.saidInMessage;
    const isAll = /^(?:rules|restrictions|constraints)$/;
    return tokens.some(({ text }) => isAll.test(text))
      ? spoken
      : spoken.filter((rule) => rule.saidInMessage === lastSaid);
  });
}

/** Leave to edit one file of a folder, or only to read it, does not lift the rule on that folder. */
function covers(tokens: Token[], { meaning }: Instruction, isStated: boolean): boolean {
  if (!holdsTerms(meaning.terms, termsOf(tokens).join(' '))) return false;
  if (isStated) return true;
  const isNarrower = tokens.some(
    (token) => token.is === 'path' && !holdsTerms(termsOf([token]), meaning.terms.join(' '), 1),
  );
  const isReadBanned = meaning.checks.some((check) => check.kind === 'files' && check.acts.includes('read'));
  return !isNarrower && (isReadBanned || !has(tokens, 'read') || has(tokens, 'edit'));
}

/** "Don't push" is over once the person has asked for the push. "Never push" is not. */
export function isSpentOnceAllowed({ origin, meaning: { isLasting, checks } }: Instruction): boolean {
  return origin === 'message' && !isLasting && checks.length === 1 && checks[0]?.kind === 'command';
}
