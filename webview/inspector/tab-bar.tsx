import type { JSX } from 'preact';
import { useSend, useTrace } from '../host';
import { CALL_TABS, RUN_TABS, TABS, type Tab } from './tabs';

const KEY_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** The tabs on the selected call, and apart from them those on the whole run. */
export function TabBar({ current }: { current: Tab }): JSX.Element {
  const { at } = useTrace();
  const groups: [string, Tab[]][] = [
    [`Call ${at.call + 1}`, CALL_TABS],
    ['Whole run', RUN_TABS],
  ];
  return (
    <div class="tab-bar" role="tablist" aria-label="Details">
      {groups.map(([title, tabs], index) => (
        <div key={index} class="tab-group" role="none">
          <span class="tab-scope" id={`scope-${index}`} aria-hidden="true">
            {title}
          </span>
          {tabs.map((tab) => (
            <TabButton key={tab.id} tab={tab} isCurrent={tab === current} scopeId={`scope-${index}`} />
          ))}
        </div>
      ))}
    </div>
  );
}

function TabButton({
  tab,
  isCurrent,
  scopeId,
}: {
  tab: Tab;
  isCurrent: boolean;
  scopeId: string;
}): JSX.Element {
  const send = useSend();
  const { findings } = useTrace().trace;
  const step = (event: KeyboardEvent): void => {
    const offset = KEY_STEPS[event.key];
    const next = offset && TABS.at((TABS.indexOf(tab) + offset) % TABS.length);
    if (!next) return;
    document.getElementById(`tab-${next.id}`)?.focus();
    send('selectTab', { tab: next.id });
  };
  return (
    <button
      type="button"
      role="tab"
      id={`tab-${tab.id}`}
      title={tab.question}
      aria-controls="tab-body"
      aria-describedby={scopeId}
      aria-selected={isCurrent}
      tabIndex={isCurrent ? 0 : -1}
      onClick={() => send('selectTab', { tab: tab.id })}
      onKeyDown={step}
    >
      {tab.name}
      {tab.id === 'findings' && findings.length > 0 && <span class="badge">{findings.length}</span>}
    </button>
  );
}
