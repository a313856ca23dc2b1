import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useHost, useSend, useTrace } from '../host';
import './inspector.css';
import './tabs/tabs.css';
import { MapSection } from './map/map-section';
import { OpenTabContext, SelectedBlockContext, useBlockSelection } from './selection';
import { TABS, type Tab } from './tabs';
import { Verdict } from './verdict';

const KEY_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export function Inspector(): JSX.Element {
  const { isEditor } = useHost();
  const tabs = TABS.filter(({ needsEditor }) => isEditor || !needsEditor);
  const { tab: wanted } = useTrace();
  const tab = tabs.find(({ id }) => id === wanted) ?? (tabs[0] as Tab);
  const send = useSend();
  const [visits, setVisits] = useState(0);
  const openTab = (id: string): void => {
    setVisits(visits + 1);
    send('selectTab', { tab: id });
  };
  return (
    <SelectedBlockContext.Provider value={useBlockSelection()}>
      <div class="inspector">
        <Verdict />
        <OpenTabContext.Provider value={openTab}>
          <MapSection />
        </OpenTabContext.Provider>
        <TabBar tabs={tabs} current={tab} />
        <div
          class="tab-body"
          role="tabpanel"
          id="tab-body"
          aria-labelledby={`tab-${tab.id}`}
          tabIndex={0}
          key={`${tab.id} ${visits}`}
        >
          <tab.Body />
        </div>
      </div>
    </SelectedBlockContext.Provider>
  );
}

function TabBar({ tabs, current }: { tabs: Tab[]; current: Tab }): JSX.Element {
  const send = useSend();
  const { findings, threads } = useTrace().trace;
  const counts: Record<string, number> = {
    findings: findings.length,
    agents: threads.length > 1 ? threads.length : 0,
  };
  const step = (from: number, event: KeyboardEvent): void => {
    const offset = KEY_STEPS[event.key];
    const next = offset && tabs.at((from + offset) % tabs.length);
    if (!next) return;
    document.getElementById(`tab-${next.id}`)?.focus();
    send('selectTab', { tab: next.id });
  };
  return (
    <div class="tab-bar" role="tablist" aria-label="Details">
      {tabs.map(({ id, name }, index) => (
        <button
          key={id}
          type="button"
          role="tab"
          id={`tab-${id}`}
          aria-controls="tab-body"
          aria-selected={id === current.id}
          tabIndex={id === current.id ? 0 : -1}
          onClick={() => send('selectTab', { tab: id })}
          onKeyDown={(event) => step(index, event)}
        >
          {name}
          {Boolean(counts[id]) && <span class="badge">{counts[id]}</span>}
        </button>
      ))}
    </div>
  );
}
