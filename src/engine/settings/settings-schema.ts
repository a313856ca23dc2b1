import * as v from 'valibot';
import { CLIENT_IDS, CLIENT_LIMITS } from '../../core/model/clients';

// `npm run schema` turns this into the JSON schema that the editor checks `.ctxprof.json` with.

function setting<Schema extends v.GenericSchema>(
  schema: Schema,
  words: string,
): v.OptionalSchema<v.GenericSchema<v.InferOutput<Schema>>, undefined> {
  return v.optional(v.pipe(schema, v.description(words)));
}

const amount = v.pipe(v.number(), v.minValue(0));
const glob = v.pipe(v.string(), v.minLength(1));

export const SETTINGS_SCHEMA = v.strictObject({
  $schema: v.optional(v.string()),
  models: setting(
    v.record(
      v.string(),
      v.strictObject({
        input: v.optional(amount),
        output: v.optional(amount),
        cacheRead: v.optional(amount),
        cacheWrite: v.optional(amount),
        longCacheWrite: v.optional(amount),
        windowTokens: v.optional(amount),
      }),
    ),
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
