import * as v from 'valibot';
import { CLIENT_IDS, CLIENT_LIMITS } from '../../core/model/clients';

// `npm run schema` turns this into the JSON schema that the editor checks `.ctxprof.json` with.

function setting<Schema extends v.GenericSchema>(
  schema: Schema,
  words: string,
): v.OptionalSchema<v.GenericSchema<v.InferOutput<Schema>>, undefined> {
  return v.optional(v.pipe(schema, v.description(words)));
}

/** US dollars per million tokens. Guesses, well outside what any model costs, that catch a price in another unit. */
const PRICE_RANGE = { least: 0.001, most: 2000 };
const UNIT_WORDS = 'prices are US dollars per million tokens';

const amount = v.pipe(v.number(), v.minValue(0));
const price = v.optional(
  v.pipe(
    v.number(),
    v.minValue(0, 'a price cannot be negative'),
    v.maxValue(PRICE_RANGE.most, `no model costs that much: ${UNIT_WORDS}`),
    v.check((usd) => usd === 0 || usd >= PRICE_RANGE.least, `no model costs that little: ${UNIT_WORDS}`),
  ),
);
const glob = v.pipe(v.string(), v.minLength(1));

const MODEL_SCHEMA = v.pipe(
  v.strictObject({
    input: price,
    output: price,
    cacheRead: price,
    cacheWrite: price,
    longCacheWrite: price,
    windowTokens: v.optional(amount),
  }),
  v.check(
    ({ input = Infinity, cacheRead = 0 }) => cacheRead <= input,
    'cacheRead cannot cost more than input',
  ),
);

export const SETTINGS_SCHEMA = v.strictObject({
  $schema: v.optional(v.string()),
  models: setting(
    v.record(v.string(), MODEL_SCHEMA),
    'Your own prices, in US dollars per million tokens, and window sizes, by model id.',
  ),
  position: setting(
    v.strictObject({
      shortWindowTokens: v.optional(amount),
      longWindowTokens: v.optional(amount),
      farFromStartTokens: v.optional(amount),
      farFromEndTokens: v.optional(amount),
    }),
    'When a window is long, and where its middle lies.',
  ),
  instructions: setting(
    v.strictObject({
      track: setting(v.array(v.string()), 'Texts to follow through each run as rules, in any language.'),
      dismiss: setting(v.array(v.string()), 'Sentences that were taken for rules, and are none.'),
    }),
    'Corrects which rules are found in a run.',
  ),
  rules: setting(
    v.record(v.string(), v.picklist(['error', 'warning', 'info', 'off'])),
    'The severity of each rule, by its id.',
  ),
  runFolders: setting(
    v.array(v.pipe(v.string(), v.minLength(1))),
    "Further folders to search for runs. A path may start with ~, or be relative to the workspace's folder.",
  ),
  clients: setting(
    v.array(v.picklist(CLIENT_IDS)),
    'The clients that this project is used with. By default, those that it has files for.',
  ),
  prompts: setting(v.array(glob), 'Globs of further files to check as prompts.'),
  promptModel: setting(v.string(), 'The model that sizes templates, source and tool lists which name none.'),
  budget: setting(
    v.strictObject({
      startupTokens: setting(amount, 'The most that a client may load from this project at start-up.'),
      promptTokens: setting(amount, 'The most that one template, prompt in source or tool list may have.'),
    }),
    'Passing a budget is an error, which fails `ctxprof lint`.',
  ),
  limits: setting(
    v.strictObject(
      Object.fromEntries(
        Object.entries(CLIENT_LIMITS).map(([name, value]) => [name, setting(amount, `Default: ${value}.`)]),
      ),
    ),
    "A client's limits, where your version has others.",
  ),
  ignore: setting(
    v.array(
      v.strictObject({
        file: glob,
        rule: setting(v.string(), 'Without it, all rules.'),
        text: setting(v.string(), 'Only on lines that hold this text.'),
      }),
    ),
    'Findings on prompt files to leave out.',
  ),
});
