import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { isInPeriod, lastDays, periodSince } from '../../core/analysis/profile/days';
import { dayOf } from '../../core/basics/calendar';
import { UNDATED, type Period } from '../../core/views/profile';
import { plural } from '../../core/wording/quantities';
import type { ScannedProfile } from '../../engine/profile/profile-view';
import { invalid } from '../amounts';
import { runQueryHere } from '../newest-run';
import { addRunOptions, scanRuns, type RunOptions } from '../scan-runs';
import { onOutputClosed, print } from '../output';
import { printJson, printLines, warn, withShownPath } from '../terminal';

interface ProfileOptions extends RunOptions {
  since?: Period;
  tokens?: boolean;
  json?: boolean;
  rows?: boolean;
  /** A file's name, or true for standard output. */
  html?: string | true;
  includeText?: boolean;
  force?: boolean;
  clearIndex?: boolean;
}

const DAYS_IN: Record<string, number> = { d: 1, w: 7 };

export function addProfileCommand(program: Command): void {
  const command = program
    .command('profile')
    .description('show what many runs cost, and which of their set-up was used')
    .option(
      '--since <period>',
      'days or weeks up to today, as in 7d or 4w, or a first day, as in 2027-01-31',
      parsePeriod,
    )
    .option('--tokens', 'rank and show tokens in place of dollars')
    .option('--html [file]', 'export the profile as one page')
    .option(
      '--include-text',
      'put titles, paths and the names of skills into the page, which otherwise holds none',
    )
    .option('--force', 'let the page replace a file that is no earlier export')
    .option('--json', 'print the whole profile as JSON')
    .addOption(
      new Option('--rows', 'print one line of JSON for each call, with no text or paths').conflicts([
        'json',
        'html',
      ]),
    );
  addRunOptions(command)
    .option('--clear-index', 'delete the index of summaries, and do nothing else')
    .action(runProfile);
}

function parsePeriod(text: string): Period {
  const [, count, unit = ''] = /^([1-9]\d{0,3})([dw])$/.exec(text.toLowerCase()) ?? [];
  if (count) return lastDays(Number(count) * (DAYS_IN[unit] ?? 1), Date.now());
  const isDay = /^(?:19|20)\d\d-\d\d-\d\d$/.test(text) && dayOf(Date.parse(`${text}T12:00`)) === text;
  return isDay
    ? periodSince(text, Date.now())
    : invalid('Give days or weeks, as in 7d or 4w, or a day, as in 2027-01-31.');
}

async function runProfile(paths: string[], options: ProfileOptions): Promise<void> {
  if (options.clearIndex) return clear();
  if (options.rows) return printRows(paths, options);
  const period = options.since ?? null;
  const scan = await scanRuns(paths, options, { sinceDay: period?.earlierSince });
  const { buildProfile } = await import('../../core/analysis/profile/workspace-profile');
  const { addTitles, namesFrom } = await import('../../engine/profile/shown-names');
  const [folder] = runQueryHere(0).folders;
  const showName = namesFrom(options.all ? undefined : folder);
  const project = options.all || paths.length > 0 ? undefined : folder;
  if (options.html) await exportPage({ scan, period, showName, project }, options.html, options);
  if (options.html === true) return;
  const { appliedIn } = await import('../../engine/apply/history');
  const profile = buildProfile(scan.runs(), period, showName, appliedIn(project));
  if (!options.json) {
    const { dearestRunsOf, profileLines } = await import('../text/profile');
    const measure = options.tokens || profile.totals.costUsd === null ? 'tokens' : 'costUsd';
    await addTitles(dearestRunsOf(profile, measure));
    return printLines(profileLines(profile, measure, scan.unread));
  }
  for (const { message } of scan.unread) warn(message);
  const dearest = profile.requests.dearest.map((request) => ({ ...request, of: withShownPath(request.of) }));
  await printJson({
    schemaVersion: 1,
    ...profile,
    runs: profile.runs.map(withShownPath),
    requests: { ...profile.requests, dearest },
    unread: scan.unread.map(withShownPath),
  });
}

async function exportPage(
  profile: ScannedProfile,
  target: string | true,
  options: ProfileOptions,
): Promise<void> {
  const { renderProfilePage } = await import('../../engine/profile/profile-view');
  const { writeExport } = await import('../../engine/export/export-trace');
  const page = await renderProfilePage(profile, options.includeText === true);
  if (target === true) print(page);
  else await writeExport(page, resolve(target), options.force);
}

async function printRows(paths: string[], options: ProfileOptions): Promise<void> {
  onOutputClosed(() => process.exit());
  const seen = new Set<string>();
  const scan = await scanRuns(
    paths,
    { ...options, index: false },
    {
      sinceDay: options.since?.since,
      onRows(rows) {
        const wanted = rows.filter(
          ({ id, day }) => !seen.has(id) && isInPeriod(day ?? UNDATED, options.since ?? null),
        );
        for (const { id } of wanted) seen.add(id);
        print(wanted.map((row) => `${JSON.stringify(row)}\n`).join(''));
      },
    },
  );
  for (const { message } of scan.unread) warn(message);
}

async function clear(): Promise<void> {
  const { clearIndex, indexFolder } = await import('../../engine/profile/summary-index');
  printLines([`Deleted ${plural(clearIndex(), 'file')} from ${indexFolder()}.`]);
}
