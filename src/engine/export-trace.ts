import { createHash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { dirname, relative } from 'pathe';
import { recogniseFormat } from '../core/formats';
import type { ExportChoice } from '../core/model/export';
import { InputError } from '../core/model/input-error';
import { escapeControls } from '../core/model/plain-text';
import { remember } from '../core/model/remember';
import { markdownReport } from '../core/report/export/markdown';
import { readAllTexts, restore, takeSnapshot, type PageData } from '../core/report/export/snapshot';
import type { Profile } from '../core/report/profile';
import { buildReport } from '../core/report/report';
import { buildTraceView } from '../core/report/trace-view';
import { inapplicableRules } from '../core/rules/run';
import { explainFileError } from './file-errors';
import { findInHead } from './file-head';

export async function renderExport(profile: Profile, { format, hasText }: ExportChoice): Promise<string> {
  const snapshot = takeSnapshot(profile, hasText);
  // Where the trace lay on its owner's disk is no part of it.
  const showPath = (file: string): string =>
    hasText ? relative(dirname(profile.analysis.trace.file), file) : file;
  const restored = restore(snapshot);
  if (format === 'markdown') return markdownReport(restored);
  const notApplicable = inapplicableRules(profile.analysis);
  if (format === 'html') {
    const view = { ...buildTraceView(restored.analysis, restored.findings), notApplicable };
    return page({ snapshot, view, texts: hasText ? await readAllTexts(profile) : [] }, showPath);
  }
  const report = { ...buildReport(restored.analysis, restored.findings, showPath), notApplicable };
  return `${escapeControls(JSON.stringify(report, null, 2))}\n`;
}

export async function saveExport(profile: Profile, choice: ExportChoice, target: string): Promise<void> {
  if ((await findInHead(target, recogniseFormat)) !== undefined)
    throw new InputError(`${target}: this file is a trace, and is never written to. Name another.`);
  await writeFile(target, await renderExport(profile, choice)).catch((error: unknown) =>
    Promise.reject(explainFileError(error, target)),
  );
}

/** Its policy lets it run its one script, and reach nothing outside itself. */
async function page(contents: PageData, showPath: (file: string) => string): Promise<string> {
  const asset = (name: string, encoding: 'utf8' | 'base64'): Promise<string> =>
    readFile(new URL(`webview/${name}`, import.meta.url), encoding);
  const script = await asset('export.js', 'utf8');
  const font = `url(data:font/ttf;base64,${await asset('codicon.ttf', 'base64')})`;
  const style = (await asset('export.css', 'utf8')).replace(/url\([^)]*codicon\.ttf[^)]*\)/, font);
  const hash = createHash('sha256').update(script).digest('base64');
  const shown = new Map<string, string>();
  const relocate = (key: string, value: unknown): unknown =>
    key === 'file' && typeof value === 'string' ? remember(shown, value, () => showPath(value)) : value;
  const data = escapeControls(JSON.stringify(contents, relocate)).replaceAll('<', '\\u003c');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; font-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Context Profiler report</title>
<style>${style}</style>
</head>
<body>
<noscript>This report needs JavaScript. It loads nothing from the network.</noscript>
<script type="application/json" id="contents">${data}</script>
<script>${script}</script>
</body>
</html>
`;
}
