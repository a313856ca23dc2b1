import {
  asArray,
  asObject,
  asObjects,
  asString,
  asStrings,
  asText,
  type JsonObject,
} from '../../basics/json';
import type { ToolSpec } from './renderer';

// OpenAI shows its models each tool as a TypeScript declaration. The outline is that of its published
// Harmony format, and the details are inferred from bills.

/** References can multiply a schema's size without end. Both limits are guesses, far above any real tool. */
const MOST_TYPES = 20_000;
const MOST_DEPTH = 40;
const NOTED_KEYWORDS = [
  'default',
  'minimum',
  'maximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'pattern',
];

interface Scope {
  root: JsonObject;
  /** The schemas that are being written out. One that names itself stops there. */
  open: JsonObject[];
  typeCount: number;
}

export function declarationOf({ name, description = '', schema }: ToolSpec): string {
  const hasParameter = Object.keys(asObject(schema.properties)).length > 0;
  const type = (): string => typeOf(schema, { root: schema, open: [], typeCount: 0 });
  const parameter = hasParameter ? `_: ${commentAbove(schema)}${type()}` : '';
  // The first slashes share a token with the end of what precedes them.
  return `${comment(description).slice(2)}type ${name} = (${parameter}) => any;\n\n`;
}

function comment(text: string): string {
  const lines = text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  return lines.map((line) => `// ${line}\n`).join('');
}

function typeOf(schema: JsonObject, scope: Scope): string {
  const { open } = scope;
  if (scope.typeCount++ > MOST_TYPES || open.length > MOST_DEPTH || open.includes(schema)) return 'any';
  open.push(schema);
  const type = alternativesOf(schema, scope).join(' | ') || 'any';
  open.pop();
  return type;
}

function alternativesOf(schema: JsonObject, scope: Scope): string[] {
  const target = targetOf(schema, scope);
  if (target) return [typeOf(target, scope)];
  const choices = asObjects(schema.anyOf ?? schema.oneOf ?? schema.allOf);
  if (choices.length > 0) return choices.map((choice) => typeOf(choice, scope));
  const values = 'const' in schema ? [schema.const] : asArray(schema.enum);
  if (values.length > 0) return values.map((value) => JSON.stringify(value));
  return asStrings([schema.type].flat()).map((type) => namedType(type, schema, scope));
}

function targetOf({ $ref }: JsonObject, { root }: Scope): JsonObject | undefined {
  const [start, ...keys] = asString($ref).split('/');
  return start === '#' ? keys.reduce((holder, key) => asObject(holder[key]), root) : undefined;
}

function namedType(type: string, schema: JsonObject, scope: Scope): string {
  if (type === 'integer') return 'number';
  if (type === 'array') return `${typeOf(asObject(schema.items), scope)}[]`;
  return type === 'object' ? objectType(schema, scope) : type;
}

function objectType(schema: JsonObject, scope: Scope): string {
  const required = new Set(asStrings(schema.required));
  const members = Object.entries(asObject(schema.properties)).map(([key, value]) => {
    const property = { ...targetOf(asObject(value), scope), ...asObject(value) };
    const declaration = `${key}${required.has(key) ? '' : '?'}: ${typeOf(asObject(value), scope)}`;
    return { above: commentAbove(property), declaration, beside: commentBeside(property) };
  });
  if (members.length === 0) return 'object';
  if (members.every(({ above, beside }) => !above && !beside))
    return `{ ${members.map(({ declaration }) => declaration).join(', ')} }`;
  return `{\n${members.map(({ above, declaration, beside }) => `${above}${declaration},${beside}\n`).join('')}}`;
}

function commentAbove({ title, description }: JsonObject): string {
  return [comment(asString(title)), comment(asString(description))].filter(Boolean).join('//\n');
}

function commentBeside(property: JsonObject): string {
  const notes = NOTED_KEYWORDS.filter((key) => property[key] !== undefined);
  return notes.length > 0 ? ` // ${notes.map((key) => `${key}: ${asText(property[key])}`).join(', ')}` : '';
}
