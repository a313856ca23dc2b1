import * as vscode from 'vscode';
import { serverIdOf } from '../../core/model/setup';
import type { ProfileItem } from '../../core/views/profile';
import type { LensFacts } from '../../core/views/profile-view';
import { CLIENT_FILE } from '../../core/views/prompt-files';
import { fileLensWords, setupLensWords } from '../../core/wording/profile';
import { ruleLensWords } from '../../core/wording/profile-rules';
import type { PromptChecker } from '../prompts/checker';
import { ANY_FILE, rangeOf } from '../prompts/diagnostics';
import type { LensStore } from './lens-store';

type Row = LensFacts['setup'][number];

const TOP = new vscode.Range(0, 0, 0, 0);
/** Each one's group is the name that the file gives by its place. Claude Code lists commands among its skills. */
const NAMED_FILES: [Row['kind'], RegExp][] = [
  ['skill', /\/([^/]+)\/SKILL\.md$/i],
  ['skill', /\/\.claude\/commands\/(.+)\.md$/i],
  ['agent', /\/agents\/(?:.*\/)?([^/]+)\.md$/i],
];
const STATED_NAME = /^---\s[^]*?^name:\s*["']?([\w.:-]+)/m;
/** Holds any front matter that a client accepts. */
const HEAD = new vscode.Range(0, 0, 60, 0);

/** Says above a skill, an agent, an instruction file, a server's entry or a costly file what the month's runs did with it. */
export function registerLenses(store: LensStore, checker: PromptChecker): vscode.Disposable {
  return vscode.languages.registerCodeLensProvider(ANY_FILE, {
    onDidChangeCodeLenses: store.onDidChange,
    async provideCodeLenses(document) {
      const path = document.fileName.replaceAll('\\', '/');
      const facts = store.current(CLIENT_FILE.test(path) || /\/(?:SKILL\.md|mcp\.json)$/i.test(path));
      if (!facts) return [];
      const servers = (await checker.currentView(document))?.servers ?? [];
      const rowOf = (kind: Row['kind'], name: string): Row[] =>
        facts.setup.filter((row) => row.kind === kind && row.name === name);
      return [
        ...rowsOfFile(facts, document, path).map((row) => setupLens(TOP, row)),
        ...ruleLenses(
          facts.rules.filter((rule) => isSamePath(rule.path, path)),
          document,
        ),
        ...servers.flatMap((server) =>
          rowOf('server', serverIdOf(server.name)).map((row) => setupLens(rangeOf(server), row)),
        ),
        ...facts.files
          .filter((file) => isSamePath(file.path, path))
          .map((file) => lens(TOP, fileLensWords(file), file.subject)),
      ];
    },
  });
}

function rowsOfFile({ setup }: LensFacts, document: vscode.TextDocument, path: string): Row[] {
  const instructions = setup.filter((row) => row.kind === 'instructions' && isSamePath(row.path, path));
  const [kind, pattern] = NAMED_FILES.find(([, own]) => own.test(path)) ?? [];
  if (!pattern) return instructions;
  const names = [
    STATED_NAME.exec(document.getText(HEAD))?.[1],
    pattern.exec(path)?.[1]?.replaceAll('/', ':'),
  ];
  const plugin = setup.find(
    (row) => row.kind === 'plugin' && path.includes('/plugins/') && path.includes(`/${row.name}/`),
  );
  const fullNames = names.map((name) => (plugin ? `${plugin.name}:${name}` : name));
  const rows = fullNames.flatMap((name) => setup.filter((row) => row.kind === kind && row.name === name));
  return [...instructions, ...rows.slice(0, 1)];
}

/** A rule whose line has been edited is no longer the rule that the runs had. */
function ruleLenses(rules: LensFacts['rules'], document: vscode.TextDocument): vscode.CodeLens[] {
  const lines =
    rules.length > 0
      ? document
          .getText()
          .split('\n')
          .map((line) => line.trim())
      : [];
  return rules.flatMap((rule) => {
    const line = lines.indexOf(rule.lineText);
    return line < 0 ? [] : lens(new vscode.Range(line, 0, line, 0), ruleLensWords(rule), rule.subject);
  });
}

/** The editor writes a drive letter in lower case, and agents in upper case. */
function isSamePath(a: string, b: string): boolean {
  return process.platform === 'linux' ? a === b : a.toLowerCase() === b.toLowerCase();
}

function setupLens(range: vscode.Range, row: Row): vscode.CodeLens {
  return lens(range, setupLensWords(row), { setup: { kind: row.kind, name: row.name } });
}

function lens(range: vscode.Range, title: string, subject: ProfileItem): vscode.CodeLens {
  const tooltip = 'Show these runs in the profile';
  return new vscode.CodeLens(range, {
    title,
    tooltip,
    command: 'contextProfiler.showRunsBehind',
    arguments: [subject],
  });
}
