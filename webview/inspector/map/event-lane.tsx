import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { sum } from '../../../src/core/basics/sums';
import type { MapEvent } from '../../../src/core/views/inspector';
import { CAUSE_NAMES } from '../../../src/core/wording/cache';
import { Icon } from '../../controls';
import { useSend, useTrace } from '../../host';
import { percent } from '../../parts/basics';
import { groupNear, markAfter } from '../../parts/near-marks';
import { useSize } from '../../parts/size';
import { useOpenTab } from '../selection';
import { shareAcross, type MapProps } from './viewport';

/** A mark's width in map.css, and a gap. */
const MARK_PIXELS = 18;
/** Two digits fit on a mark. */
const LARGEST_COUNT = 99;

type Group = [MapEvent, ...MapEvent[]];

/** A mark over each break and compaction, or one for those that lie close. A click goes to the tab that explains it. */
export function EventLane({ map: { events, thread }, viewport }: MapProps): JSX.Element {
  const send = useSend();
  const openTab = useOpenTab();
  const { at } = useTrace();
  const [lane, { width: pixels }] = useSize();
  const { start, end } = viewport;
  const groups = useMemo(() => {
    const visible = events.filter(({ call }) => start <= call + 0.5 && call + 0.5 <= end);
    return groupNear(visible, ((end - start) * MARK_PIXELS) / pixels);
  }, [events, start, end, pixels]);
  const showNext = (group: Group): void => {
    const { call, kind } = markAfter(group, at.call) ?? group[0];
    send('selectCall', { thread, call });
    if (kind === 'break') send('selectTab', { tab: 'cache' });
    else openTab('changes');
  };
  return (
    <div class="event-lane" ref={lane}>
      {groups.map((group) => (
        <Mark
          key={group[0].call}
          group={group}
          left={percent(shareAcross(group[0].call + 0.5, viewport))}
          onClick={() => showNext(group)}
        />
      ))}
    </div>
  );
}

function Mark({ group, left, onClick }: { group: Group; left: string; onClick: () => void }): JSX.Element {
  const count = sum(group.map((event) => event.count));
  const kind = group.every((event) => event.kind === 'break') ? 'break' : 'compaction';
  const words = count === 1 ? describe(group[0]) : describeMany(group, count);
  return (
    <button
      type="button"
      class="event"
      data-kind={kind}
      tabIndex={-1}
      aria-label={words}
      title={words}
      style={{ left }}
      onClick={onClick}
    >
      {count === 1 ? (
        <Icon name={kind === 'break' ? 'close' : 'fold'} />
      ) : count > LARGEST_COUNT ? (
        '…'
      ) : (
        count
      )}
    </button>
  );
}

function describe({ kind, call, cause }: MapEvent): string {
  return kind === 'break' && cause
    ? `Cache break at call ${call + 1}: ${CAUSE_NAMES[cause]}`
    : `Compaction before call ${call + 1}`;
}

function describeMany(group: Group, count: number): string {
  const what = group.every(({ kind }) => kind === 'break') ? 'cache breaks' : 'compactions or cache breaks';
  return `${count} ${what} near call ${group[0].call + 1}. Click to step through them, or zoom in.`;
}
