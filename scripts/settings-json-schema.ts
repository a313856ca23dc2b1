import { toJsonSchema } from '@valibot/to-json-schema';
import { RULES } from '../src/core/rules/traces';
import { PROMPT_RULES } from '../src/core/rules/prompts';
import { SETTINGS_SCHEMA } from '../src/engine/settings/settings-schema';

/** With the id of every rule, so that the editor completes them and marks one that is misspelt. */
export function jsonSchemaOfSettings(): object {
  const schema = toJsonSchema(SETTINGS_SCHEMA, { ignoreActions: ['check'] });
  const { description, additionalProperties: severity } = (schema.properties ?? {}).rules as Record<
    string,
    unknown
  >;
  const properties = Object.fromEntries(
    [...RULES, ...PROMPT_RULES].map(({ id, name }) => [
      id,
      { description: name, $ref: '#/definitions/severity' },
    ]),
  );
  const rules = { type: 'object', description, properties, additionalProperties: false };
  return { ...schema, properties: { ...schema.properties, rules }, definitions: { severity } };
}
