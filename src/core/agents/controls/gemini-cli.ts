import { join } from 'pathe';
import { refuse } from '../../basics/input-error';
import { formatTokens } from '../../wording/quantities';
import { userFolderOf } from '../gemini-cli';
import { CHARS_PER_TOKEN, literal, type AgentControls, type ControlContext } from './controls';

// From runs of Gemini CLI 0.72.0, as of 2027-01-04.

/** What it takes the window of a Gemini model to be. */
const WINDOW_TOKENS = 2 ** 20;
const SHARE_DIGITS = 4;
/** It fills in variables in every text of its settings. */
const VARIABLE = /\$/;

export const geminiCliControls: AgentControls = {
  projectFile: ({ folders }) => join(folders.at(-1) ?? '', '.gemini/settings.json'),
  userFile: (place) => join(userFolderOf(place), 'settings.json'),
  set: {
    compact({ triggerTokens }, { narrowest, note }) {
      if (triggerTokens > WINDOW_TOKENS)
        refuse(`Gemini CLI's window holds only ${formatTokens(WINDOW_TOKENS)} tokens.`);
      narrowest.set(
        ['model', 'compressionThreshold'],
        Number((triggerTokens / WINDOW_TOKENS).toPrecision(SHARE_DIGITS)),
      );
      note(
        'The threshold is a share of the window. Gemini CLI summarises only what lies before one of your messages.',
      );
    },
    caps(caps, { narrowest, note }) {
      const tokens = Math.min(...caps.map((cap) => cap.tokens));
      narrowest.set(['tools', 'truncateToolOutputThreshold'], tokens * CHARS_PER_TOKEN);
      note('Gemini CLI has one cap, for the output of commands and of MCP tools.');
    },
    model: (model, { narrowest }) => narrowest.set(['model', 'name'], literal(model, VARIABLE)),
    dropTools: (names, context) =>
      addAll(
        ['tools', 'exclude'],
        names.map((name) => literal(name, /[*(]/)),
        context,
      ),
    dropSkills: (names, context) => addAll(['skills', 'disabled'], names, context),
    dropServers: (names, context) => addAll(['mcp', 'excluded'], names, context),
    dropAgents(names, { narrowest }) {
      for (const name of names) narrowest.set(['agents', 'overrides', name, 'enabled'], false);
    },
  },
};

function addAll(keys: string[], names: string[], { narrowest }: ControlContext): void {
  for (const name of names) narrowest.add(keys, literal(name, VARIABLE));
}
