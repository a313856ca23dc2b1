import { basename } from 'pathe';
import { isMap, isScalar, isSeq, parseDocument, type Scalar } from 'yaml';
import type { Document } from '../document';
import { frontMatterOf } from '../front-matter';
import { promptAt, roleNamed, seamAt, type Prompt, type Role } from '../pieces';
import type { Workspace } from '../workspace';
import { readTemplate } from './template';

/** In any other template, what looks like front matter is sent with the rest. */
const HAS_HEADER = /\.(?:prompty|prompt|prompt\.md)$/i;
export const YAML_FILE = /\.ya?ml$/i;
const MODEL = /\b(?:claude-|gpt-|gemini-)[\w.-]+/;
/** A guess: shorter values are settings. */
const LEAST_PROMPT_CHARS = 80;
const NOT_SENT = /^(?:description|testData|evaluators|input_variables|metadata|tests?)$/;

export function readTemplateFile(workspace: Workspace, document: Document): Prompt {
  const header = HAS_HEADER.test(document.file) ? frontMatterOf(document) : undefined;
  const source = document.at({ start: header?.bodyStart ?? 0, end: document.text.length });
  const role = /\.prompt(?:\.md)?$/i.test(document.file) ? 'user' : 'system';
  const prompt = readTemplate(workspace, source, { name: basename(document.file), role });
  return { ...prompt, model: MODEL.exec(header?.field('model')?.source ?? '')?.[0] };
}

/** Each long text is a prompt, and so is each list of messages. */
export function readYamlFile(workspace: Workspace, document: Document): Prompt[] {
  const read = ({ range, type }: Scalar, name: string, role: Role): Prompt => {
    const [from = 0, end = 0] = range ?? [];
    const isBlock = type === 'BLOCK_LITERAL' || type === 'BLOCK_FOLDED';
    const start = isBlock ? Math.min(end, document.lineAt(from).end + 1) : from;
    const indent = `\n${/^\n*( *)/.exec(document.text.slice(start, end))?.[1] ?? ''}`;
    const decode = (source: string): string => source.replaceAll(isBlock ? indent : '\\n', '\n');
    const prompt = readTemplate(workspace, document.at({ start, end }), { name, role, decode });
    return { ...prompt, start: from };
  };
  const visit = (node: unknown, key: string): Prompt[] => {
    if (NOT_SENT.test(key)) return [];
    if (isMap(node)) return node.items.flatMap((pair) => visit(pair.value, String(pair.key)));
    if (isScalar(node) && typeof node.value === 'string' && node.value.length >= LEAST_PROMPT_CHARS)
      return [read(node, key, /user|human|task/i.test(key) ? 'user' : 'system')];
    if (!isSeq(node)) return [];
    const messages = node.items.filter(isMap).flatMap((message) => {
      const [role, content] = [message.get('role'), message.get('content', true)];
      return typeof role === 'string' && isScalar(content) ? read(content, key, roleNamed(role)) : [];
    });
    const [first] = messages;
    if (!first) return node.items.flatMap((item) => visit(item, key));
    const whole = document.at({ start: first.start, end: messages.at(-1)?.end ?? first.end });
    return [
      promptAt(
        whole,
        key,
        messages.flatMap((message) => [seamAt(message, 'role'), ...message.pieces]),
      ),
    ];
  };
  const { contents } = yamlOf(document);
  const model = MODEL.exec(isMap(contents) ? String(contents.get('model')) : '')?.[0];
  return visit(contents, basename(document.file)).map((prompt) => ({ ...prompt, model }));
}

export function countYamlErrors(document: Document): number {
  return yamlOf(document).errors.length;
}

function yamlOf(document: Document): ReturnType<typeof parseDocument> {
  return document.remember('yaml', () => parseDocument(document.text, { uniqueKeys: false }));
}
