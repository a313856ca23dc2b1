import { JSON_FILE, PROMPT_WORD, SOURCE_FILE } from '../views/prompt-files';
import type { Document } from './document';
import { frontMatterOf } from './front-matter';
import { readJsonFile } from './json/files';
import { passageAt, promptAt, type Prompt } from './pieces';
import { readSourceFile } from './source';
import { countSyntaxErrors, grammarFor, treeOf, type Tree } from './source/syntax';
import { countYamlErrors, readTemplateFile, readYamlFile, YAML_FILE } from './templates/files';
import type { Workspace } from './workspace';

/** JSON without one of these keys is no tool list and no request, and need not be parsed. */
const JSON_WORD = /"(?:inputSchema|input_schema|parameters\w*|function|messages|input|contents)"/;

/** Reads one kind of file. A fix uses it again on its own result. */
export interface Reader {
  read(document: Document): Prompt[];
  countErrors?(document: Document): number;
  /** Only source code has one. */
  treeOf?(document: Document): Tree | undefined;
}

/** For an instruction file, in which nothing is filled in. */
export const PLAIN_READER: Reader = { read: (document) => [plainPromptOf(document)] };

export function plainPromptOf(document: Document): Prompt {
  const body = { start: frontMatterOf(document).bodyStart, end: document.text.length };
  return promptAt(document.at(body), document.file, [passageAt(document, body)]);
}

/** Undefined where a quick search shows that the file holds no prompt. */
export async function readerFor(workspace: Workspace, { file, text }: Document): Promise<Reader | undefined> {
  if (SOURCE_FILE.test(file)) return PROMPT_WORD.test(text) ? sourceReader(workspace, file) : undefined;
  if (JSON_FILE.test(file)) {
    const read = (document: Document): Prompt[] => document.remember('prompts', () => readJsonFile(document));
    return JSON_WORD.test(text) ? { read } : undefined;
  }
  if (YAML_FILE.test(file))
    return { read: (document) => readYamlFile(workspace, document), countErrors: countYamlErrors };
  return { read: (document) => [readTemplateFile(workspace, document)] };
}

async function sourceReader(workspace: Workspace, file: string): Promise<Reader> {
  const grammar = await grammarFor(file);
  return {
    read: (document) => readSourceFile(workspace, document, grammar),
    countErrors: (document) => countSyntaxErrors(document, grammar),
    treeOf: (document) => treeOf(document, grammar),
  };
}
