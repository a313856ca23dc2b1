import { expect, test } from 'vitest';
import { profileOf, windowAt } from '../../support/profile';

const HEADER = { type: 'session', version: 3, id: 's', cwd: '/shop', timestamp: '2026-10-05T09:00:00Z' };
const tool = (name) => ({ name, description: `Does ${name}.`, parameters: {} });
const user = (content) => ({ type: 'message', message: { role: 'user', content } });
const system = (fields) => ({ type: 'message', message: { role: 'system', content: '', ...fields } });
const reply = (text) => ({
  type: 'message',
  message: {
    role: 'assistant',
    model: 'claude-sonnet-4-6',
    stopReason: 'stop',
    content: [{ type: 'text', text }],
  },
});
const edit = (targetId, content) => ({ type: 'context_edit', targetId, replacement: content && { content } });

/** Each entry's id is its position, and its parent the entry before unless it names one. */
async function lastWindow(...entries) {
  const lines = entries.map((entry, n) => ({ id: `${n}`, parentId: n ? `${n - 1}` : null, ...entry }));
  const window = await windowAt(await profileOf([HEADER, ...lines]));
  return window.map(({ layer, label, text }) => (layer === 'tools' ? label : `${layer}: ${text}`));
}

test('system messages set and change the prompt and the tools', async () => {
  const opening = system({
    sections: { role: 'Be brief.', cwd: '/shop' },
    toolsAdded: [tool('read'), tool('write')],
  });
  const change = system({ sections: { cwd: null, skills: 'None yet.' }, toolsRemoved: [{ name: 'write' }] });
  expect(await lastWindow(opening, user('Count.'), change, reply('Five.'))).toEqual([
    'read',
    'system: Be brief.',
    'system: None yet.',
    'user: Count.',
  ]);
});

test('an edit replaces or removes an entry, and the latest counts', async () => {
  const start = [user('Count.'), reply('Five.'), user('Again.')];
  const edits = [edit('1', null), edit('2', 'Twice.'), edit('1', 'Six.'), edit('2', 'Thrice.')];
  expect(await lastWindow(...start, ...edits, reply('Seven.'))).toEqual([
    'user: Count.',
    'assistant: Six.',
    'user: Thrice.',
  ]);
  expect(await lastWindow(...start, edit('1', null), reply('Seven.'))).toEqual([
    'user: Count.',
    'user: Again.',
  ]);
});

test('an edit holds through a compaction, and only on its branch', async () => {
  const start = [user('Count.'), reply('Five.'), user('Again.'), edit('2', 'Twice.')];
  const compaction = { type: 'compaction', summary: 'Counted.', firstKeptEntryId: '2' };
  expect(await lastWindow(...start, compaction, reply('Six.'))).toEqual([
    'summary: Counted.',
    'user: Twice.',
  ]);
  expect((await lastWindow(...start, { ...reply('Six.'), parentId: '2' })).at(-1)).toBe('user: Again.');
});
