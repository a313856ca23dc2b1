import type { JSX } from 'preact';
import type { Measure } from '../../src/core/views/profile';
import type { ProfileChoice } from '../../src/core/views/profile-view';
import { plural } from '../../src/core/wording/quantities';
import type { ProfileState } from '../../src/protocol/profile';
import { Dropdown, IconButton } from '../controls';
import { Toggle } from '../parts/basics';
import { MEASURES } from '../parts/cost-tree';
import { LinkButton } from '../parts/links';
import { usePage } from './host';

const PERIODS: [days: number | null, string][] = [
  [1, 'Today'],
  [7, '7 days'],
  [30, '30 days'],
  [90, '90 days'],
  [null, 'All time'],
];

interface ToolbarProps {
  choice: ProfileChoice;
  hasRuns: boolean;
  onMeasure: (measure: Measure) => void;
}

export function Toolbar({ choice: { scope, days, paths }, hasRuns, onMeasure }: ToolbarProps): JSX.Element {
  const { host, measure, send } = usePage();
  const measures = <Toggle label="Measure" value={measure} options={MEASURES} onChange={onMeasure} />;
  if (!host.isEditor) return <div class="toolbar">{measures}</div>;
  const scopes: [ProfileChoice['scope'], string][] = [
    ['workspace', 'This workspace'],
    ['all', 'All projects'],
  ];
  if (paths.length > 0) scopes.push(['named', plural(paths.length, 'chosen path')]);
  return (
    <div class="toolbar">
      <Dropdown
        key={scopes.length}
        label="Runs of"
        value={scope}
        options={scopes}
        onChange={(own) => send('choose', { scope: own, days })}
      />
      <Toggle
        label="Period"
        value={days}
        options={PERIODS}
        onChange={(own) => send('choose', { scope, days: own })}
      />
      {measures}
      <span class="toolbar-end">
        <IconButton
          icon="folder-opened"
          label="Profile a folder of runs…"
          onClick={() => send('act', { action: 'chooseFiles' })}
        />
        <IconButton icon="refresh" label="Read new runs" onClick={() => send('act', { action: 'refresh' })} />
        <IconButton
          icon="export"
          label="Export as a page…"
          isDisabled={!hasRuns}
          onClick={() => send('act', { action: 'export' })}
        />
      </span>
    </div>
  );
}

/** While it shows, the figures below are only those of the newest runs. */
export function Progress({ state: { status, view } }: { state: ProfileState }): JSX.Element | null {
  const { send } = usePage();
  if (status === 'done') return null;
  const isPart = view && view.doneFiles < view.fileCount;
  const count = isPart
    ? ` The figures are of the newest ${view.doneFiles} of ${plural(view.fileCount, 'file')}.`
    : '';
  return (
    <p class="actions" role="status">
      {status === 'reading' && (
        <progress aria-label="Files read" max={view?.fileCount} value={isPart ? view.doneFiles : undefined} />
      )}
      {status === 'reading' ? 'Reading runs…' : 'Reading was cancelled.'}
      {count}
      <LinkButton onClick={() => send('act', { action: status === 'reading' ? 'cancel' : 'refresh' })}>
        {status === 'reading' ? 'Cancel' : 'Read the rest'}
      </LinkButton>
    </p>
  );
}
