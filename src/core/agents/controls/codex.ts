import { join } from 'pathe';
import { refuse } from '../../basics/input-error';
import { asObject } from '../../basics/json';
import { serverIdOf } from '../../model/setup';
import { preview } from '../../wording/quantities';
import { codex, userFolderOf } from '../codex';
import { pluginIdsOf, smallestCapTokens, type AgentControls, type ControlContext } from './controls';
import {
  HOOK_MATCHER,
  HOOK_TIMEOUT_SECONDS,
  posixCommand,
  setRestateHook,
  windowsCommand,
} from './restate-hook';

// From runs of Codex 0.177.4, as of 2027-01-04.

const SKILL_FOLDERS = ['.agents/skills', '.codex/skills'];

export const codexControls: AgentControls = {
  projectFile: ({ folders }, exists) =>
    folders
      .map((folder) => join(folder, '.codex/config.toml'))
      .findLast((file, index) => index === 0 || exists(file)) ?? '',
  userFile: (place) => join(userFolderOf(place), 'config.toml'),
  set: {
    compact: ({ triggerTokens }, { narrowest }) =>
      narrowest.set(['model_auto_compact_token_limit'], triggerTokens),
    caps: (caps, context) =>
      context.narrowest.set(['tool_output_token_limit'], smallestCapTokens(caps, context)),
    model: (model, { narrowest }) => narrowest.set(['model'], model),
    dropSkills(names, context) {
      for (const name of names) dropSkill(name, context);
    },
    dropServers(names, { narrowest, values }) {
      const known = Object.keys(asObject(values.mcp_servers));
      for (const name of names) narrowest.set(['mcp_servers', serverKeyOf(name, known), 'enabled'], false);
    },
    dropPlugins(names, { narrowest, values }) {
      const knownIds = Object.keys(asObject(values.plugins));
      for (const id of names.flatMap((name) => pluginIdsOf(name, knownIds)))
        narrowest.set(['plugins', id, 'enabled'], false);
    },
    restate: (_, context) => addRestateHook(context),
  },
};

/** Only the user's own file can turn a skill off. By its path, that touches no namesake in another project. */
function dropSkill(name: string, { user, place, exists, note }: ControlContext): void {
  const path = place.folders
    .flatMap((folder) => SKILL_FOLDERS.map((skills) => join(folder, skills, name, 'SKILL.md')))
    .find(exists);
  user.add(['skills', 'config'], { ...(path ? { path } : { name }), enabled: false });
  if (!path) note('A skill that is turned off by its name is off in all your projects.');
}

/** Codex does not start where its settings name a server without saying how to reach it. Its tools have _ for -. */
function serverKeyOf(name: string, known: string[]): string {
  const inToolNames = (server: string): string => serverIdOf(server).replaceAll('-', '_');
  return (
    known.find((key) => key === name) ??
    known.find((key) => inToolNames(key) === inToolNames(name)) ??
    refuse(`Codex's settings have no MCP server "${preview(name)}".`)
  );
}

/**
 * The command holds paths of this machine, so it goes in the user's file, and is told which project it is for.
 * Codex runs a hook only while that file also holds the hook's checksum, which stands for the user's approval.
 */
function addRestateHook({ user, place, hookProgram, sha256, note }: ControlContext): void {
  const commandOf = hookProgram.isWindows ? windowsCommand : posixCommand;
  const command = commandOf(hookProgram, [codex.id, ...place.folders.slice(0, 1)]);
  const index = setRestateHook(user, command);
  // Codex sums up these fields, in alphabetical order.
  const hook = { async: false, command: command.text, timeout: HOOK_TIMEOUT_SECONDS, type: 'command' };
  const checksum = sha256(
    JSON.stringify({ event_name: 'session_start', hooks: [hook], matcher: HOOK_MATCHER }),
  );
  const file = hookProgram.isWindows ? user.file.replaceAll('/', '\\') : user.file;
  user.set(['hooks', 'state', `${file}:session_start:${index}:0`, 'trusted_hash'], `sha256:${checksum}`);
  note(
    'trusted_hash records that you approve this one hook, so Codex runs it without asking. It acts only in this project.',
  );
}
