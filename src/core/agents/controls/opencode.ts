import { join } from 'pathe';
import { refuse } from '../../basics/input-error';
import { asObject, asString } from '../../basics/json';
import { traitsOf } from '../../providers/models';
import { preview } from '../../wording/quantities';
import { allowsLongReply, MOST_OUTPUT_TOKENS, openCode, RESERVE_TOKENS, userFolderOf } from '../opencode';
import {
  CHARS_PER_TOKEN,
  literal,
  smallestCapTokens,
  type AgentControls,
  type ControlContext,
  type Key,
} from './controls';

// From runs of OpenCode 1.19.5, as of 2027-01-04.

const SCHEMA = 'https://opencode.ai/config.json';
/** It fills in `{env:NAME}` and `{file:path}` anywhere in its settings. */
const VARIABLE = /\{/;
const VARIABLE_OR_WILDCARD = /[{*?]/;

export const openCodeControls: AgentControls = {
  projectFile: (place, exists) =>
    openCode
      .settingsFiles(place)
      .findLast((file) => !file.startsWith(`${userFolderOf(place)}/`) && exists(file)) ??
    join(place.folders[0] ?? '', 'opencode.json'),
  userFile: (place) => join(userFolderOf(place), 'opencode.json'),
  set: {
    compact: ({ triggerTokens }, context) => setModelLimit(triggerTokens, context),
    caps: (caps, context) =>
      set(context, ['tool_output', 'max_bytes'], smallestCapTokens(caps, context) * CHARS_PER_TOKEN),
    model: (model, context) => set(context, ['model'], splitModel(model).join('/')),
    dropTools(names, context) {
      for (const name of names) set(context, ['tools', literal(name, VARIABLE)], false);
    },
    dropSkills(names, context) {
      for (const name of names)
        set(context, ['permission', 'skill', literal(name, VARIABLE_OR_WILDCARD)], 'deny');
    },
    dropAgents(names, context) {
      for (const name of names) set(context, ['agent', literal(name, VARIABLE), 'disable'], true);
    },
    dropServers(names, context) {
      for (const name of names) set(context, ['mcp', literal(name, VARIABLE), 'enabled'], false);
    },
  },
};

function set({ narrowest }: ControlContext, keys: Key[], value: unknown): void {
  // OpenCode adds this to a file that lacks it, and after that edit the change could not be undone.
  if (narrowest.valueAt(['$schema']) === undefined) narrowest.set(['$schema'], SCHEMA);
  narrowest.set(keys, value);
}

function splitModel(id: string): [provider: string, model: string] {
  const [, provider, model] = /^([^/]+)\/(.+)$/.exec(literal(id, VARIABLE)) ?? [];
  return provider && model
    ? [provider, model]
    : refuse(
        'OpenCode names a model with its provider. Give one with --model, as in anthropic/claude-sonnet-5-6.',
      );
}

/** `compaction.reserved` is ignored for most models, so the model's own limits are lowered. */
function setModelLimit(triggerTokens: number, context: ControlContext): void {
  const { adjustment, values, note } = context;
  const [provider, model] = splitModel(adjustment.model ?? asString(values.model));
  const keys = ['provider', provider, 'models', model, 'limit'];
  const stated = keys.reduce((table, key) => asObject(table[key]), values).output;
  if (stated === undefined && !allowsLongReply(traitsOf(model)))
    refuse(
      `The longest reply of ${preview(model)} is not known here. State its limit.output in OpenCode's settings first.`,
    );
  const output = Number(stated ?? MOST_OUTPUT_TOKENS);
  const { reserveTokens = Math.min(RESERVE_TOKENS, output) } = openCode.limits.pickSettings(values);
  set(context, [...keys, 'context'], triggerTokens + output);
  set(context, [...keys, 'input'], triggerTokens + reserveTokens);
  set(context, [...keys, 'output'], output);
  note(`OpenCode compacts by a model's limits, so this holds for ${preview(model)} alone.`);
}
