import * as vscode from 'vscode';
import { aboutTokens, formatShare, formatTokens, plural } from '../../core/wording/quantities';
import { costWords, formatChange } from '../../core/wording/prompts';
import type { PromptFileView, ServerView, SizedRange } from '../../core/views/prompts';
import { configuration } from '../settings';
import type { PromptChecker } from './checker';
import { ANY_FILE, rangeOf } from './diagnostics';

const MOST_LISTED_TOOLS = 15;

export function showsSizes(): boolean {
  return configuration().get('prompts.showSizes', true);
}

/** A lens on each whole prompt and MCP server, a hint on each section and tool, and a hover on all of them. */
export function registerSizes(checker: PromptChecker): vscode.Disposable {
  const { languages } = vscode;
  return vscode.Disposable.from(
    languages.registerCodeLensProvider(ANY_FILE, {
      onDidChangeCodeLenses: checker.onDidChangeViews,
      async provideCodeLenses(document) {
        const view = await checker.currentView(document);
        const wholes = view && showsSizes() ? view.sizes.filter(({ share }) => share === null) : [];
        return view ? [...wholes.map((size) => sizeLens(size, view)), ...view.servers.map(serverLens)] : [];
      },
    }),
    languages.registerInlayHintsProvider(ANY_FILE, {
      onDidChangeInlayHints: checker.onDidChangeViews,
      async provideInlayHints(document, range) {
        const view = showsSizes() ? await checker.currentView(document) : undefined;
        return view?.sizes
          .filter((size) => size.share !== null && range.intersection(rangeOf(size)))
          .map((size) => hintOf(size, view));
      },
    }),
    languages.registerHoverProvider(ANY_FILE, {
      async provideHover(document, position) {
        const view = await checker.currentView(document);
        return view && hoverAt(view, position);
      },
    }),
  );
}

function sizeLens(size: SizedRange, { model, rates }: PromptFileView): vscode.CodeLens {
  const { tokens, basis, changeTokens, note } = size;
  // The figure before it already says whether it is an estimate.
  const change = changeTokens ? `${formatChange(changeTokens, 'counted')} tokens since HEAD` : '';
  return new vscode.CodeLens(rangeOf(size), {
    title: [`${formatTokens(tokens, basis)} tokens`, change, note].filter(Boolean).join(' · '),
    tooltip: `${model}: ${costWords(size.tokens, rates)}`,
    command: 'contextProfiler.panel.focus',
  });
}

function serverLens(server: ServerView): vscode.CodeLens {
  const { measured } = server;
  const title = measured
    ? `${plural(measured.tools.length, 'tool')} · ${aboutTokens(measured.fullTokens)} in full, ${formatTokens(measured.deferredTokens, 'estimated')} deferred · ${measured.note}`
    : 'Measure its tools…';
  const tooltip = measured ? 'Measure again' : 'Shows what would run, and asks you first';
  return new vscode.CodeLens(rangeOf(server), {
    title,
    tooltip,
    command: 'contextProfiler.measureServer',
    arguments: [server],
  });
}

function hintOf(size: SizedRange, view: PromptFileView): vscode.InlayHint {
  const words = [`${formatTokens(size.tokens, size.basis)} tokens`, formatShare(size.share ?? 1), size.note];
  const hint = new vscode.InlayHint(rangeOf(size).end, words.filter(Boolean).join(' · '));
  return Object.assign(hint, { paddingLeft: true, tooltip: sizeWords(size, view) });
}

function hoverAt(view: PromptFileView, position: vscode.Position): vscode.Hover | undefined {
  const size = view.sizes.find((own) => own.share !== null && rangeOf(own).contains(position));
  if (size) return new vscode.Hover(sizeWords(size, view), rangeOf(size));
  const end = view.prefixEnds.find((own) => rangeOf(own).contains(position));
  if (end) return new vscode.Hover(paragraphs(end.label, end.note), rangeOf(end));
  const server = view.servers.find((own) => rangeOf(own).contains(position));
  return server?.measured ? new vscode.Hover(serverWords(server.measured, view), rangeOf(server)) : undefined;
}

function sizeWords(
  { label, tokens, basis, share }: SizedRange,
  { model, rates }: PromptFileView,
): vscode.MarkdownString {
  return paragraphs(
    `${label}: ${formatTokens(tokens, basis)} tokens, ${formatShare(share ?? 1)} of the whole`,
    costWords(tokens, rates),
    `Tokens ${basis} for ${model}, at list prices.`,
  );
}

function serverWords(
  { tools, fullTokens, deferredTokens }: NonNullable<ServerView['measured']>,
  { rates, model }: PromptFileView,
): vscode.MarkdownString {
  const words = paragraphs(
    `${plural(tools.length, 'tool')}, estimated for ${model}`,
    `In full: ${costWords(fullTokens, rates)}`,
    `Deferred: ${costWords(deferredTokens, rates)}`,
  );
  const rows = tools
    .toSorted((a, b) => b.tokens - a.tokens)
    .map(
      ({ name, tokens }) =>
        `${formatTokens(tokens, 'estimated').padStart(6)}  ${name.replace(/[^\w.:/-]/g, '?')}`,
    );
  const more = rows.length > MOST_LISTED_TOOLS ? [`and ${rows.length - MOST_LISTED_TOOLS} smaller`] : [];
  return words.appendCodeblock([...rows.slice(0, MOST_LISTED_TOOLS), ...more].join('\n'), 'text');
}

/** The first is a title. All of it is shown as text, since headings and names are the user's. */
function paragraphs(title: string, ...others: string[]): vscode.MarkdownString {
  const escaped = (text: string): string => text.replace(/\s+/g, ' ').replace(/[!-/:-@[-`{-~]/g, '\\$&');
  return new vscode.MarkdownString([`**${escaped(title.trim())}**`, ...others.map(escaped)].join('\n\n'));
}
