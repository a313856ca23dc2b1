import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, normalize } from 'pathe';
import { AGENTS } from '../../core/agents';
import type { Agent, AgentPlace } from '../../core/agents/agent';
import { CONTROLS } from '../../core/agents/controls';
import { type AgentControls, type ControlContext } from '../../core/agents/controls/controls';
import { readAgentSettings } from '../../core/agents/settings';
import { checkAmounts } from '../../core/analysis/replay/plan';
import { refuse } from '../../core/basics/input-error';
import { remember } from '../../core/basics/remember';
import { keysOf, type Adjustment, type AgentAdjustment } from '../../core/model/policy';
import type { SettingsPlan } from '../../core/views/apply';
import { UNUSED_TOOLS } from '../../core/views/replay';
import { adjustmentTitle, AIMS } from '../../core/wording/adjustments';
import { preview } from '../../core/wording/quantities';
import { projectFolders, readSmallFile } from '../settings/agent-settings';
import { FileDraft } from './file-draft';
import { dataFolder } from './history';
import { readExactly } from './settings-disk';

/** Where the hook's program is kept. The name tells Node that it is CommonJS, whatever lies above it. */
export function hookFile(): string {
  return join(dataFolder(), 'restate.cjs');
}

/** Works out the new text of each file, for an agent that is started in `folder`. It writes nothing. */
export function planSettings({ agent: id, adjustment }: AgentAdjustment, folder: string): SettingsPlan {
  const agent = AGENTS.find((other) => other.id === id);
  const controls = agent && CONTROLS[agent.id];
  if (!agent || !controls) refuse(`The settings of ${agent?.name ?? preview(id)} cannot be written.`);
  check(adjustment, agent, controls);
  const place = { home: normalize(homedir()), env: process.env, folders: projectFolders(normalize(folder)) };
  const planner = new Planner(agent, controls, place, adjustment);
  for (const key of keysOf(adjustment)) controls.set[key]?.(adjustment[key] as never, planner);
  return {
    agent: id,
    adjustment,
    folder: place.folders[0] as string,
    title: adjustmentTitle(adjustment),
    files: [...planner.drafts.values()].flatMap(({ change }) => change ?? []),
    notes: [...planner.notes],
  };
}

function check(adjustment: Adjustment, { name }: Agent, { set, objectionTo }: AgentControls): void {
  const keys = keysOf(adjustment);
  if (keys.length === 0) refuse('There is nothing to apply. Choose a change, such as a compaction point.');
  const missing = keys.find((key) => !Object.hasOwn(set, key));
  if (missing) refuse(`${name} has no setting to ${AIMS[missing]}.`);
  checkAmounts(adjustment);
  const objection = objectionTo?.(adjustment);
  if (objection) refuse(objection);
  if (adjustment.dropTools?.includes(UNUSED_TOOLS))
    refuse('Name the tools to turn off. `ctxprof profile` shows which ones no run used.');
  if (Object.values(adjustment).flat().includes('')) refuse('A name is empty.');
}

class Planner implements ControlContext {
  readonly drafts = new Map<string, FileDraft>();
  readonly notes = new Set<string>();
  readonly values: ControlContext['values'];
  readonly hookProgram = {
    file: hookFile(),
    runtime: normalize(process.execPath),
    isWindows: process.platform === 'win32',
  };
  readonly exists = existsSync;
  readonly sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');
  readonly note = (text: string): void => void this.notes.add(text);

  constructor(
    private readonly agent: Agent,
    private readonly controls: AgentControls,
    readonly place: AgentPlace,
    readonly adjustment: Adjustment,
  ) {
    const { values, problems } = readAgentSettings(agent, place, readSmallFile);
    this.values = values;
    for (const { file, line } of problems)
      this.note(`${file}:${line}: these settings do not parse, so they were not taken into account.`);
  }

  get user(): FileDraft {
    return this.draftOf(this.controls.userFile(this.place));
  }

  get narrowest(): FileDraft {
    const { agent, place } = this;
    if (agent.trustsProject?.(this.values, place) === false) {
      this.note(
        `${agent.name} does not trust this project and so reads none of its settings. This holds in all your projects.`,
      );
      return this.user;
    }
    const file = this.controls.projectFile(place, existsSync);
    if (!file.endsWith('.local.json'))
      this.note(
        `${agent.name} has no private file for one project. If you commit this one, it holds for your team too.`,
      );
    return this.draftOf(file);
  }

  private draftOf(file: string): FileDraft {
    return remember(this.drafts, file, () => new FileDraft(file, readExactly(file)));
  }
}
