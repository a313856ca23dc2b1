import { aboutTokens, plural } from '../../wording/quantities';
import { tokensIn } from '../../basics/sums';
import { child, toolNode } from '../../prompts/json/files';
import { placeOf } from '../../prompts/json/tool-places';
import { keySpanOf, removalsOf } from '../../prompts/json/tree';
import type { Tool } from '../../prompts/pieces';
import type { Sizer } from '../../prompts/sizer';
import { severityOf, type Draft, type DraftFix, type PromptRule } from './rule';

const TABLE_KEYS = ['$defs', 'definitions'];
const REFERENCE = /"\$(?:dynamicRef|ref)":"((?:[^"\\]|\\.)*)"/g;
/** A guess: a smaller saving is not worth an edit. */
const LEAST_TOKENS = 20;
/** As many as the editor's list of related places shows well. */
const MOST_RELATED = 10;

interface Unused {
  tool: Tool;
  tableKey: string;
  names: string[];
  tokens: number;
}

/** One generator usually pastes the same table into every tool, so a list gets one finding. */
export const unusedSchemaDefs: PromptRule = {
  id: 'unused-schema-defs',
  name: 'A schema carries definitions that it never uses',
  check: ({ toolSets }) =>
    toolSets.flatMap(({ tools, sizer }): Draft | [] => {
      const found = tools.flatMap((tool) => unusedIn(tool, sizer) ?? []);
      const tokens = tokensIn(found);
      const [first, ...others] = found;
      if (!first || tokens < LEAST_TOKENS) return [];
      const table = child(toolNode(first.tool, 'schema'), first.tableKey);
      const edits = found.flatMap(editsFor);
      const subject =
        others.length > 0
          ? `${first.tool.name} and ${plural(others.length, 'other tool')} carry`
          : `${first.tool.name} carries`;
      return {
        at: table ? first.tool.document.at(keySpanOf(table)) : placeOf(first.tool),
        severity: severityOf(first.tool),
        title: `Unused definitions take ${aboutTokens(tokens)}`,
        message: `${subject} definitions that no $ref leads to. They take ${aboutTokens(tokens)} of the list's ${aboutTokens(sizer.tools(tools))}.`,
        remedy: 'Drop them, or have the generator keep only what each tool refers to.',
        tokens,
        related: others.slice(0, MOST_RELATED).map(({ tool, tokens: own }) => ({
          ...placeOf(tool),
          message: `${tool.name}: ${aboutTokens(own)}`,
        })),
        fixes: edits.length > 0 ? [{ title: 'Drop the unused definitions', edits }] : [],
      };
    }),
};

function unusedIn(tool: Tool, sizer: Sizer): Unused | undefined {
  const tableKey = TABLE_KEYS.find((key) => tool.schema[key]);
  if (!tableKey) return undefined;
  const table = new Map(Object.entries(tool.schema[tableKey] ?? {}));
  const rest = { ...tool.schema, [tableKey]: undefined };
  const used = new Map<string, unknown>();
  const waiting: unknown[] = [rest];
  for (const schema of waiting) {
    for (const [, target = ''] of JSON.stringify(schema).matchAll(REFERENCE)) {
      const [root, key, escaped = ''] = target.split('/');
      const name = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
      // An anchor, a URL or an escaped name may lead anywhere, so nothing is proved.
      if (root !== '#' || (key === tableKey && !table.has(name))) return undefined;
      if (key !== tableKey || used.has(name)) continue;
      used.set(name, table.get(name));
      waiting.push(table.get(name));
    }
  }
  const names = [...table.keys()].filter((name) => !used.has(name));
  const schema = used.size > 0 ? { ...rest, [tableKey]: Object.fromEntries(used) } : rest;
  return names.length > 0
    ? { tool, tableKey, names, tokens: sizer.tool(tool) - sizer.tool({ ...tool, schema }) }
    : undefined;
}

function editsFor({ tool, tableKey, names }: Unused): DraftFix['edits'] {
  const schema = toolNode(tool, 'schema');
  const table = child(schema, tableKey);
  if (!schema || !table) return [];
  const spans =
    table.children?.length === names.length ? removalsOf(schema, [tableKey]) : removalsOf(table, names);
  return spans.map((span) => ({ ...tool.document.at(span), text: '' }));
}
