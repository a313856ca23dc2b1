// The places at which a program hands over, or names, a prompt.
import { roleNamed } from '../pieces';
import type { Assignment, Site } from './scope';
import { childrenOf, codeOf, entriesOf, nameOf, type SyntaxNode } from './syntax';

export interface Sink {
  name: string;
  /** Where the prompt is shown. */
  place: SyntaxNode;
  value: SyntaxNode;
  site: Site;
  /** For a variable: the last statement that adds to it. */
  assignment?: Assignment;
  /** Its function may be called with values that say more. */
  isReturned?: boolean;
  leastChars: number;
}

/** The names under which SDKs take a system prompt. */
export const SYSTEM_KEY = /^(?:system(?:_?(?:prompt|instructions?|message))?|instructions)$/i;
export const SINK_HOLDER = /^(?:(?:Object|Dictionary|Call|Tuple)Expression|ArgList)$/;
const PROMPT_NAME = /prompt|instructions$|^system$|system_?(?:message|text)/i;
/** A guess: shorter text under a prompt's name is mostly a question on a terminal or in a dialog. */
const LEAST_NAMED_CHARS = 160;
/** A guess: shorter text under `system` is mostly a setting, such as the name of a platform. */
const LEAST_SENT_CHARS = 20;

/** Undefined where the name of a variable or a function does not speak of a prompt. */
export function namedSink(place: SyntaxNode, name: string, value: SyntaxNode, site: Site): Sink | undefined {
  return PROMPT_NAME.test(name) ? { name, place, value, site, leastChars: LEAST_NAMED_CHARS } : undefined;
}

/** Those among the fields of an object, the arguments of a call, or a pair of a role and its text. */
export function sinksIn(node: SyntaxNode, site: Site): Sink[] {
  const { document } = site.scope;
  const sink = (name: string, value: SyntaxNode | undefined): Sink[] => {
    const leastChars = /^(?:instructions|user|human)$/.test(name) ? LEAST_NAMED_CHARS : LEAST_SENT_CHARS;
    return value ? [{ name, place: value, value, site, leastChars }] : [];
  };
  const message = (role: string, value: SyntaxNode | undefined): Sink[] =>
    roleNamed(role) === 'system' || /^(?:user|human)$/.test(role) ? sink(role, value) : [];
  if (node.name === 'CallExpression') {
    const isSystem = /^System(?:Message|Prompt)$/.test(codeOf(document, node.firstChild));
    return isSystem ? sink('system', childrenOf(node.lastChild).at(-1)) : [];
  }
  if (node.name === 'TupleExpression') {
    const [role, text] = childrenOf(node);
    return role?.name === 'String' ? message(nameOf(document, role), text) : [];
  }
  const entries = new Map(entriesOf(node).map(({ key, value }) => [nameOf(document, key), value]));
  return [...entries].flatMap(([key, value]) => {
    if (key === 'content') return message(nameOf(document, entries.get('role')), value);
    return key === 'tools' || SYSTEM_KEY.test(key) ? sink(key, value) : [];
  });
}
