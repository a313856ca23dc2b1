import type { ComponentType } from 'preact';
import type { Finding } from '../../src/core/model/finding';
import { BlocksTab } from './blocks/blocks-tab';
import { CacheTab } from './cache/cache-tab';
import { ChangesTab } from './tabs/changes';
import { COST_VIEWS, CostTab } from './tabs/cost';
import { FindingsTab } from './tabs/findings';
import { InstructionsTab } from './tabs/instructions';
import { WhatIfTab } from './what-if/what-if-tab';

export interface Tab {
  /** It is saved between sessions, so it stays when the name changes. */
  id: string;
  name: string;
  question: string;
  Body: ComponentType;
}

export const BLOCKS: Tab = {
  id: 'blocks',
  name: 'Blocks',
  question: 'What fills the window?',
  Body: BlocksTab,
};

export const CALL_TABS: Tab[] = [
  BLOCKS,
  { id: 'changes', name: 'In and out', question: 'What entered, and what left?', Body: ChangesTab },
  {
    id: 'instructions',
    name: 'Rules',
    question: 'Was a rule broken, buried or lost?',
    Body: InstructionsTab,
  },
  { id: 'cache', name: 'Cache', question: 'Where did the cache break, and why?', Body: CacheTab },
];

export const RUN_TABS: Tab[] = [
  { id: 'cost', name: 'Cost', question: 'Where did the money go?', Body: CostTab },
  { id: 'findings', name: 'Findings', question: 'What went wrong?', Body: FindingsTab },
  { id: 'what-if', name: 'What if', question: 'What do I change?', Body: WhatIfTab },
];

export const TABS = [...CALL_TABS, ...RUN_TABS];

/** Takes the id of a tab, or of one of the Cost tab's views. */
export function tabOf(id: string | undefined): Tab | undefined {
  const tabId = COST_VIEWS.some(([view]) => view === id) ? 'cost' : id;
  return TABS.find((tab) => tab.id === tabId);
}

/** Until the person chooses: a broken rule, or else what went wrong, if anything is more than a remark. */
export function openingTab(findings: Finding[]): string {
  if (findings.some(({ rule }) => rule === 'broken-rule')) return 'instructions';
  return findings.some(({ severity }) => severity !== 'info') ? 'findings' : 'blocks';
}
