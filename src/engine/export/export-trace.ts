import { stat, writeFile } from 'node:fs/promises';
import { dirname, relative } from 'pathe';
import { recogniseFormat } from '../../core/formats';
import type { ExportChoice } from '../../core/views/export';
import { InputError } from '../../core/basics/input-error';
import { escapeControls } from '../../core/basics/plain-text';
import { markdownReport } from '../../core/report/export/markdown';
import { readAllTexts, restore, takeSnapshot } from '../../core/report/export/snapshot';
import type { Profile } from '../../core/report/profile';
import { buildReport } from '../../core/report/report';
import { buildTraceView } from '../../core/report/queries/trace-view';
import { inapplicableRules } from '../../core/rules/traces/run';
import { renderPage } from './export-page';
import { explainWriteError } from '../file-errors';
import { findInHead } from '../read/file-head';
import { isOwnExport, sealed } from './own-exports';

export async function renderExport(profile: Profile, { format, hasText }: ExportChoice): Promise<string> {
  const snapshot = takeSnapshot(profile, hasText);
  // Where the trace lay on its owner's disk is no part of it.
  const showPath = (file: string): string =>
    hasText ? relative(dirname(profile.analysis.trace.file), file) : file;
  const restored = restore(snapshot);
  if (format === 'markdown') return sealed(await markdownReport(restored));
  const notApplicable = inapplicableRules(profile.analysis);
  if (format === 'html') {
    const view = buildTraceView(restored.analysis, restored.findings, notApplicable);
    return renderPage({ snapshot, view, texts: hasText ? await readAllTexts(profile) : [] }, showPath);
  }
  const report = { ...buildReport(restored.analysis, restored.findings, showPath), notApplicable };
  return `${escapeControls(JSON.stringify(report, null, 2))}\n`;
}

export async function saveExport(profile: Profile, choice: ExportChoice, target: string): Promise<void> {
  await writeExport(await renderExport(profile, choice), target, choice.mayReplace);
}

/** The text is made first, so that little time passes between the look at the target and the write. */
export async function writeExport(text: string, target: string, mayReplace = false): Promise<void> {
  await checkTarget(target, mayReplace);
  await writeFile(target, text).catch((error: unknown) => Promise.reject(explainWriteError(error, target)));
}

/** Nothing is lost with an empty file, such as `mktemp` makes, or with a device, such as `/dev/stdout`. */
async function checkTarget(target: string, mayReplace: boolean): Promise<void> {
  const stats = await stat(target).catch(() => undefined);
  if (!stats?.isFile() || stats.size === 0 || (await isOwnExport(target))) return;
  if ((await findInHead(target, recogniseFormat)) !== undefined)
    throw new InputError(`${target}: this file is a trace, and is never written to. Name another.`);
  if (!mayReplace)
    throw new InputError(
      `${target}: this file is no unchanged export, so it was kept. Name another, or replace it with --force.`,
    );
}
