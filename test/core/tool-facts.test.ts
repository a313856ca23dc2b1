import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { outcomeOf, outputStartOf, serverOf } from '../../src/core/agents/tools';
import { describeToolCall } from '../../src/core/messages/tools';
import { parseCommands } from '../../src/core/shell/parse';
import { effectOf, printedFileOf } from '../../src/core/shell/reading';

const factOf = (name, input, namespace = '') => describeToolCall(name, input, '/shed', namespace).tool;
const shell = (command) => factOf('Bash', { command });
const PATCH = '*** Begin Patch\n*** Update File: a.js\n@@\n-one\n+two\n*** Delete File: b.js\n*** End Patch';
const PATCHED = {
  effect: 'edit',
  paths: ['a.js', 'b.js'],
  edits: [{ before: 'one', after: 'two', isDeletion: false }, { isDeletion: true }],
};

test.each([
  [
    'Read',
    { file_path: 'a.js', offset: 5, limit: 10 },
    { effect: 'read', paths: ['a.js'], lines: { first: 5, last: 14 } },
  ],
  ['read_file', { filePath: 'a.js', startLine: 2, endLine: 9 }, { lines: { first: 2, last: 9 } }],
  ['readFile', { path: 'a.js' }, { effect: 'read', paths: ['a.js'], lines: undefined }],
  [
    'str_replace_editor',
    { command: 'view', path: 'a.js', view_range: [3, -1] },
    { effect: 'read', lines: { first: 3, last: null } },
  ],
  [
    'str_replace_editor',
    { command: 'create', path: 'a.js', file_text: 'x' },
    { effect: 'edit', command: undefined, edits: [{ before: undefined, after: 'x' }] },
  ],
  [
    'edit',
    { path: 'a.js', oldText: 'x', newText: 'y' },
    { effect: 'edit', edits: [{ before: 'x', after: 'y' }] },
  ],
  [
    'MultiEdit',
    { file_path: 'a.js', edits: [{ old_string: 'x', new_string: 'y' }] },
    { edits: [{ after: 'y' }] },
  ],
  ['apply_patch', { input: PATCH }, PATCHED],
  ['shell', { command: ['apply_patch', PATCH] }, PATCHED],
  ['exec_command', { cmd: `apply_patch <<'END'\n${PATCH}\nEND` }, PATCHED],
  ['exec', { input: `await tools.apply_patch(${JSON.stringify(PATCH)})` }, PATCHED],
  [
    'shell',
    { command: ['bash', '-lc', 'ls -l'], workdir: '/pots' },
    { effect: 'run', command: 'ls -l', folder: '/pots' },
  ],
  ['shell', { command: ['echo', 'a; b'] }, { command: "echo 'a; b'", folder: '/shed' }],
  ['Grep', { pattern: 'fern', path: 'src' }, { effect: 'search', paths: ['src'] }],
  ['Agent', { subagent_type: 'reviewer' }, { effect: 'delegate', name: 'reviewer' }],
  ['activate_skill', { name: 'notes' }, { effect: 'skill', name: 'notes' }],
  ['mcp__mail__get_thread', { id: 1 }, { effect: 'fetch', server: 'mail' }],
  ['water_plants', { name: 'fern' }, { effect: 'other', name: undefined, server: undefined }],
])('the fact of %s %j', (name, input, expected) => {
  expect(factOf(name, input)).toMatchObject(expected);
});

test('a server is told by each way of naming its tools', () => {
  expect(['mcp__mail__send', 'mcp_mail_send_all', 'send'].map(serverOf)).toEqual(['mail', 'mail', undefined]);
  expect(factOf('send', {}, 'mcp__mail__').server).toBe('mail');
});

test('the text of an edit is kept up to 32,000 characters', () => {
  const kept = (chars) =>
    factOf('Write', { file_path: 'a', content: 'x'.repeat(chars) }).edits?.[0].after.length;
  expect([kept(32_000), kept(32_001)]).toEqual([32_000, 0]);
});

test('a script is read for its commands up to 4,000 characters', () => {
  const command = (chars) =>
    factOf('exec', { input: 'tools.exec_command({ cmd: "ls" })'.padEnd(chars) }).command;
  expect([command(4000), command(4001)]).toEqual(['ls', undefined]);
});

test.each([
  ["The user doesn't want to proceed with this tool use.", true, 'refused'],
  ['exec command rejected by user', false, 'refused'],
  ['<tool_use_error>Sibling tool call errored</tool_use_error>', true, 'cancelled'],
  ['Error: No such tool available: prune', true, 'noSuchTool'],
  ['Exit code 1\nthe transfer was interrupted', true, 'failed'],
  ['Error: no pot'.padEnd(400), false, 'failed'],
  ['Error: no pot'.padEnd(401), false, 'done'],
  ['a.js:3: // User rejected the offer', false, 'done'],
])('the outcome of %j', (text, isError, expected) => {
  expect(outcomeOf(text, isError, 'prune')).toBe(expected);
});

test("a tool's output starts after the details of its run", () => {
  const text = 'Chunk ID: 1f\nWall time: 0.2 seconds\nOutput:\nfern';
  expect([text.slice(outputStartOf(text)), outputStartOf('fern')]).toEqual(['fern', 0]);
});

describe('a command line', () => {
  test.each([
    ['CI=1 sudo -u root /usr/bin/apt install jq', 'sudo apt'],
    ['git commit -m "npm install; rm x" # npm test', 'git'],
    ["cat > a <<'END'\n$(sudo ls)\nEND", 'cat'],
    ['echo "$(date)" | timeout 5 tee a', 'date echo timeout tee'],
    ['bash -lc "uv run python -m pytest"', 'bash uv python pytest'],
    ['tidy() { rm a; }', ''],
    ['ssh shed rm a', 'ssh'],
    [`${'env '.repeat(8)}ls`, `${'env '.repeat(8)}ls`],
    [`${'env '.repeat(9)}ls`, 'env '.repeat(9).trim()],
  ])('%j starts %j', (line, programs) => {
    expect(
      parseCommands(line)
        .map(({ program }) => program)
        .join(' '),
    ).toBe(programs);
  });

  test('knows its folder, its files and whether it may not have run', () => {
    expect(parseCommands('cd a && (cd b); ls <in >out 2>/dev/null || pwd').slice(2)).toMatchObject([
      { folder: 'a', inputFiles: ['in'], outputFiles: ['out'], isConditional: false },
      { isConditional: true },
    ]);
  });

  test.each([
    ['cd a && git -C b log | head -3', 'read'],
    ['rg "a > b" src 2>&1', 'search'],
    ['cat a > b', 'run'],
    ['cat $(make list)', 'run'],
    ['find . -delete', 'run'],
    ['make && sleep 5', 'wait'],
    ['grep "sleep 5" a', 'search'],
  ])('%j has the effect %s', (line, effect) => {
    expect(effectOf(shell(line))).toBe(effect);
  });

  test.each([
    ["cat 'a b.js'", { path: 'a b.js', lines: undefined }],
    ["nl -ba a.js | sed -n '3,9p'", { path: 'a.js', lines: { first: 3, last: 9 } }],
    ['sed -n 3,9p a.js', { path: 'a.js', lines: { first: 3, last: 9 } }],
    ['cat a.js b.js', undefined],
    ['cat a.js | wc', undefined],
  ])('%j prints %j', (line, expected) => {
    expect(printedFileOf(shell(line))).toEqual(expected);
  });

  test('never throws', () => {
    const piece = fc.constantFrom(...'$( ) ` " \' << \n && | { } if then sudo a'.split(' '), ' ');
    fc.assert(fc.property(fc.array(piece), (pieces) => Array.isArray(parseCommands(pieces.join('')))));
    expect(parseCommands('$('.repeat(50_000)).length).toBeLessThan(50_000);
  });
});
