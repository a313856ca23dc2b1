import { expect } from 'vitest';
import { Workplace } from './workplace';

// Each made-up name and text holds a word that starts with `mk-`, which no agent's own prompt has.

export const marksIn = (text) =>
  [...new Set(text.match(/mk-[a-z\d-]+/g))].toSorted((a, b) => a.localeCompare(b));

/** All the texts of a request, without the escapes of JSON. */
export const textOf = (value) =>
  value && typeof value === 'object' ? Object.values(value).map(textOf).join('\n') : String(value);

export const header = (fields, body = 'mk-body') =>
  `---\n${Object.entries(fields)
    .flatMap(([key, value]) => (value === null ? [] : `${key}: ${textOf(value)}\n`))
    .join('')}---\n${body}\n`;

/** A file with a name and a description made from its path. A field that is null is left out. */
export function described(path, fields = {}) {
  const name = /([^/.]+)(?:\/SKILL\.md|[.\w]*)$/.exec(path)[1];
  return { [path]: header({ name, description: `For ${name}-use.`, ...fields }) };
}

export const skill = (folder, fields) => described(`${folder}/SKILL.md`, fields);

/** A skill of one name in each folder, with a description that tells them apart. */
export const namesakes = (name, folders) =>
  Object.assign(
    {},
    ...folders.map((folder, index) => skill(`${folder}/${name}`, { description: `${name}-${index}` })),
  );

export const manySkills = (folder, count, description) =>
  Object.assign(
    {},
    ...Array.from({ length: count }, (_, n) =>
      skill(`${folder}/mk-${100 + n}`, { description: description(100 + n) }),
    ),
  );

export const commandHook = (command, matcher = '') => [{ matcher, hooks: [{ type: 'command', command }] }];

/** Starts an agent, and holds its first request against `budget --text`. `unsized` are marks that no file holds. */
export async function expectBudgetToBeSent(agent, files, { model, unsized = [], ...where } = {}) {
  const place = new Workplace(agent, files, where);
  const budget = place.ctxprof(
    'budget',
    '--client',
    agent.client,
    '--text',
    '--trust',
    ...(model ? ['--model', model] : []),
  );
  const calls = await place.converse({ model });
  const sent = textOf(calls.find(({ kind }) => kind === 'turn').request);
  expect(marksIn(sent).length).toBeGreaterThan(0);
  expect(marksIn(`${budget.text} ${unsized.join(' ')}`)).toEqual(marksIn(sent));
  expect(budget.problems).toEqual([]);
  return { sent, budget };
}

/** The lines of the budget's text that the agent did not send word for word. */
export const linesNotSent = ({ sent, budget }) =>
  budget.text.split('\n').filter((line) => !sent.includes(line.trim()));

export const unsizedLabels = ({ budget }) =>
  budget.always.filter(({ tokens }) => tokens === null).map(({ label }) => label);
