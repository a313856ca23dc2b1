import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { useSend, useTrace } from '../host';
import './inspector.css';
import './tabs/tabs.css';
import { MapSection } from './map/map-section';
import { OpenTabContext, SelectedBlockContext, useBlockSelection } from './selection';
import { TabBar } from './tab-bar';
import { BLOCKS, openingTab, tabOf, type Tab } from './tabs';
import { Verdict } from './verdict';

export function Inspector(): JSX.Element {
  const selection = useBlockSelection();
  const tab = useTab(selection[0] !== null);
  const send = useSend();
  // A tab's questions and its layout would hold up the first picture.
  const [hasPicture, setHasPicture] = useState(false);
  const [visits, setVisits] = useState(0);
  const openTab = (id: string): void => {
    setVisits(visits + 1);
    send('selectTab', { tab: id });
  };
  return (
    <SelectedBlockContext.Provider value={selection}>
      <div class="inspector">
        <Verdict />
        <OpenTabContext.Provider value={openTab}>
          <MapSection onShown={() => setHasPicture(true)} />
        </OpenTabContext.Provider>
        <TabBar current={tab} />
        <div
          class="tab-body"
          role="tabpanel"
          id="tab-body"
          aria-labelledby={`tab-${tab.id}`}
          aria-busy={!hasPicture}
          tabIndex={0}
          key={`${tab.id} ${visits}`}
        >
          {hasPicture && <tab.Body />}
        </div>
      </div>
    </SelectedBlockContext.Provider>
  );
}

/** A finding that comes up in a live run does not change the tab. A click on a block does. */
function useTab(hasSelectedBlock: boolean): Tab {
  const { tab, trace } = useTrace();
  const [opening, setOpening] = useState(() => openingTab(trace.findings));
  useLayoutEffect(() => {
    if (hasSelectedBlock) setOpening(BLOCKS.id);
  }, [hasSelectedBlock]);
  return tabOf(tab) ?? tabOf(opening) ?? BLOCKS;
}
