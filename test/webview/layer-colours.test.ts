import { readFileSync } from 'node:fs';
import * as culori from 'culori';
import { expect, test } from 'vitest';

const SIGHTS = {
  normal: (colour) => colour,
  protanopia: culori.filterDeficiencyProt(1),
  deuteranopia: culori.filterDeficiencyDeuter(1),
  tritanopia: culori.filterDeficiencyTrit(1),
};
const difference = culori.differenceCiede2000();
// The unrecorded layer is told apart by its hatching.
const colours = readFileSync('webview/styles/layers.css', 'utf8').match(
  /(?<=--layer-(?!unrecorded)\w+: )#\w+/g,
);
const THEMES = { dark: colours.slice(0, 9), light: colours.slice(9) };

test.each(Object.keys(THEMES).flatMap((theme) => Object.keys(SIGHTS).map((sight) => [theme, sight])))(
  'in a %s theme, any two layers differ with %s',
  (theme, sight) => {
    const seen = THEMES[theme].map((colour) => culori.clampRgb(SIGHTS[sight](culori.rgb(colour))));
    const differences = seen.flatMap((a, index) => seen.slice(index + 1).map((b) => difference(a, b)));
    expect(differences).toHaveLength(36);
    expect(Math.min(...differences)).toBeGreaterThan(sight === 'normal' ? 20 : 13);
  },
);
