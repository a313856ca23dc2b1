import type { ComponentType } from 'preact';
import { BlocksTab } from './blocks/blocks-tab';
import { CacheTab } from './cache/cache-tab';
import { AgentsTab } from './tabs/agents';
import { ChangesTab } from './tabs/changes';
import { CompareTab } from './tabs/compare';
import { CostTab } from './tabs/cost';
import { FindingsTab } from './tabs/findings';
import { InstructionsTab } from './tabs/instructions';
import { WhatIfTab } from './what-if/what-if-tab';

export interface Tab {
  id: string;
  name: string;
  Body: ComponentType;
  /** It has nothing to show in an export. */
  needsEditor?: boolean;
}

/** Those on the selected call come first, then those on the whole run. */
export const TABS: Tab[] = [
  { id: 'blocks', name: 'Blocks', Body: BlocksTab },
  { id: 'changes', name: 'Changes', Body: ChangesTab },
  { id: 'cache', name: 'Cache', Body: CacheTab },
  { id: 'instructions', name: 'Instructions', Body: InstructionsTab },
  { id: 'findings', name: 'Findings', Body: FindingsTab },
  { id: 'tasks', name: 'Cost', Body: CostTab },
  { id: 'agents', name: 'Agents', Body: AgentsTab },
  { id: 'what-if', name: 'What if', Body: WhatIfTab },
  { id: 'compare', name: 'Compare', Body: CompareTab, needsEditor: true },
];
