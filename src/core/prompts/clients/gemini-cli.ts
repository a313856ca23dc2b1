import { asObject, asStrings } from '../../basics/json';
import { pathIn } from '../disk';
import { configOf } from './config';
import { addWithImports } from './imports';
import type { Client } from './load';
import { addServers } from './servers';
import { addSkills, placesOf, type Place } from './skills';

// From the docs and memoryImportProcessor.ts of google-gemini/gemini-cli, as of 2027-01-02.

export const geminiCli: Client = {
  id: 'gemini-cli',
  model: 'gemini-3.8-flash',
  signs: ['GEMINI.md', '.gemini/settings.json', '.gemini/skills'],
  nestedNames: ['GEMINI.md'],
  load(load) {
    const { workspace, folder } = load;
    const places = placesOf(load);
    const settingsIn = ([place]: Place): string => pathIn(place, '.gemini/settings.json');
    const chosen = places.map(
      (place) => asObject(configOf(workspace.open(settingsIn(place))).context).fileName,
    );
    const names = asStrings([chosen.findLast(Boolean) ?? 'GEMINI.md'].flat());
    const addInstructions = ([place, scope]: Place): void => {
      for (const path of names
        .map((name) => pathIn(place, name))
        .filter((file) => workspace.mayReach(place, file)))
        addWithImports(load, load.partAt(path, 'instructions', scope), {
          depth: workspace.limits.geminiImportDepth,
          isLiteral: true,
        });
    };
    // The skills and the user's own text are in the system instruction, ahead of the project's text.
    addSkills(load, places, {
      folders: ['.gemini/skills', '.agents/skills'],
      line: ({ name, description, path }) =>
        `  <skill>\n    <name>${name}</name>\n    <description>${description}</description>\n    <location>${workspace.show(path)}</location>\n  </skill>`,
    });
    addInstructions([pathIn(workspace.home, '.gemini'), null]);
    places.slice(1).forEach(addInstructions);
    for (const place of places) addServers(load, settingsIn(place), place[1] ?? folder);
  },
};
