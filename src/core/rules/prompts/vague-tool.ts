import { placeOf } from '../../prompts/json/tool-places';
import type { Tool } from '../../prompts/pieces';
import { severityOf, type Draft, type PromptRule } from './rule';

const VAGUE_NAME = /^(?:data|input|value|params?|args?|payload|options|obj|object|info|item|x)$/i;
/** Any of these tells the model what to pass. */
const TELLING_KEYS = [
  'description',
  'enum',
  'const',
  'properties',
  '$ref',
  'anyOf',
  'oneOf',
  'allOf',
  'items',
  'format',
  'pattern',
];

export const vagueTool: PromptRule = {
  id: 'vague-tool',
  name: 'A tool does not say how to use it',
  check: ({ toolSets }) => toolSets.flatMap(({ tools }) => tools.flatMap((tool) => judge(tool) ?? [])),
};

function judge(tool: Tool): Draft | undefined {
  const { name, description, schema } = tool;
  const at = placeOf(tool);
  if (!description.trim()) {
    const message = `${name} has no description, so the model must guess from the name when to call it.`;
    return {
      at,
      severity: severityOf(tool),
      title: `${name} has no description`,
      message,
      remedy: 'Say what it does and when to use it.',
    };
  }
  const vague = Object.entries(schema.properties ?? {})
    .filter(
      ([key, property]) =>
        VAGUE_NAME.test(key) && !TELLING_KEYS.some((telling) => telling in Object(property)),
    )
    .map(([key]) => key)
    .filter((key) => !new RegExp(`\\b${key}\\b`, 'i').test(description));
  if (vague.length === 0) return undefined;
  return {
    at,
    severity: severityOf(tool),
    title: `${name} does not explain ${vague.join(', ')}`,
    message: `Nothing in ${name} says what to pass as “${vague.join('” or “')}”.`,
    remedy: 'Give the parameter a description, or a name that says what it holds.',
  };
}
