import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { ExportChoice } from '../core/views/export';
import type { Profile } from '../core/report/profile';
import { print } from './output';

/** Each is a file's name, or true for standard output. */
export interface ExportOptions {
  html?: string | true;
  markdown?: string | true;
  exportJson?: string | true;
  includeText?: boolean;
  force?: boolean;
}

export function addExportOptions(command: Command): void {
  command
    .option('--html [file]', 'export the inspector as one page')
    .option('--markdown [file]', 'export tables and findings')
    .option('--export-json [file]', 'export what --json prints')
    .option('--include-text', "put the trace's text and paths into the export, which otherwise holds none")
    .option('--force', 'let the export replace a file that is no earlier export');
}

/** True if an export took standard output. */
export async function writeExports(profile: Profile, options: ExportOptions): Promise<boolean> {
  const targets = { html: options.html, markdown: options.markdown, json: options.exportJson };
  for (const [format, target] of Object.entries(targets)) {
    if (!target) continue;
    const { renderExport, saveExport } = await import('../engine/export/export-trace');
    const choice = {
      format,
      hasText: options.includeText === true,
      mayReplace: options.force,
    } as ExportChoice;
    if (target === true) print(await renderExport(profile, choice));
    else await saveExport(profile, choice, resolve(target));
  }
  return Object.values(targets).includes(true);
}
