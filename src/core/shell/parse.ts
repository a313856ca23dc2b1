import { forEachChild, parse, type Command, type Redirection, type SyntaxNode } from 'unbash';
import { fileNameOf } from '../basics/file-name';
import { remember } from '../basics/remember';
import type { ShellCommand, ToolFact } from '../model/tool-fact';
import { innerScriptOf, innerWordsOf } from './wrappers';

/** Programs that start programs nest three or four deep in practice. A guess, which bounds a hostile line. */
const MOST_NESTING = 8;

/** By their text. Agents run the same lines again and again. */
export type ParsedLines = Map<string, ShellCommand[]>;

/** The programs that a tool call starts, in order. Its command is parsed once, and only if someone asks. */
export function commandsOf(fact: ToolFact, parsed?: ParsedLines): ShellCommand[] {
  const { command, commands } = fact;
  if (commands || command === undefined) return commands ?? [];
  return (fact.commands = parsed
    ? remember(parsed, command, () => parseCommands(command))
    : parseCommands(command));
}

/** A quoted command, a comment and the text of a here-document start nothing. */
export function parseCommands(line: string): ShellCommand[] {
  const walker = new Walker();
  try {
    walker.visit(parse(line), false, 0);
  } catch (error) {
    // A line that is nested too deeply for the stack is one of which nothing is known.
    if (error instanceof RangeError) return [];
    throw error;
  }
  // The copy has no spare room, and a run keeps thousands of these.
  return walker.commands.slice();
}

class Walker {
  readonly commands: ShellCommand[] = [];
  private folder = '';

  visit(node: SyntaxNode, isConditional: boolean, depth: number): void {
    switch (node.type) {
      case 'Function':
        return;
      case 'Word':
        // Only a substitution holds commands, and the parts of a word are dear to make.
        if (/[$<>]\(|`/.test(node.text)) this.visitChildren(node, isConditional, depth);
        return;
      case 'Command':
        this.visitChildren(node, isConditional, depth);
        return this.addCommand(node, isConditional, depth);
      case 'Redirected':
        this.visit(node.command, isConditional, depth);
        return this.add(':', [], node.redirects, isConditional, depth);
      case 'AndOr': {
        const firstTest = node.commands.findIndex(isTest);
        return node.commands.forEach((command, index) => {
          const isGuarded = node.operators[index - 1] === '||' || (firstTest >= 0 && index > firstTest);
          this.visit(command, isConditional || isGuarded, depth);
        });
      }
      case 'Subshell':
      case 'CommandExpansion':
        return this.inOwnShell(() => this.visitChildren(node, isConditional, depth));
      case 'If':
      case 'While':
      case 'Case':
        return this.visitChildren(node, true, depth);
      default:
        return this.visitChildren(node, isConditional, depth);
    }
  }

  private visitChildren(node: SyntaxNode, isConditional: boolean, depth: number): void {
    forEachChild(node, (child) => this.visit(child, isConditional, depth));
  }

  /** A `cd` in a shell of its own does not outlast it. */
  private inOwnShell(walk: () => void): void {
    const { folder } = this;
    walk();
    this.folder = folder;
  }

  private addCommand({ name, args, redirects }: Command, isConditional: boolean, depth: number): void {
    if (!name && redirects.length === 0) return;
    const words = args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text));
    this.add(name?.value ?? ':', words, redirects, isConditional, depth);
  }

  private add(
    path: string,
    args: string[],
    redirects: readonly Redirection[],
    isConditional: boolean,
    depth: number,
    runBy?: string,
  ): void {
    const program = fileNameOf(path);
    const { folder } = this;
    const { outputFiles, inputFiles, isAppending, input } = filesOf(redirects);
    this.commands.push({
      program,
      args,
      runBy,
      folder,
      outputFiles,
      inputFiles,
      isAppending,
      input,
      isConditional,
    });
    if (program === 'cd' || program === 'pushd') this.folder = folderAfter(folder, args.at(-1));
    if (program === 'popd') this.folder = '$OLDPWD';
    if (depth >= MOST_NESTING) return;
    const words = innerWordsOf(program, args);
    if (words) this.add(words[0] ?? '', words.slice(1), [], isConditional, depth + 1, program);
    const script = innerScriptOf(program, args);
    if (script) this.inOwnShell(() => this.visit(parse(script), isConditional, depth + 1));
  }
}

/** `[ -f a ] && b` is a short way to write an `if`. */
function isTest(node: SyntaxNode): boolean {
  return (
    node.type === 'TestCommand' ||
    (node.type === 'Command' && /^(?:\[|test|false)$/.test(node.name?.value ?? ''))
  );
}

function folderAfter(folder: string, target = '~'): string {
  if (target === '-') return '$OLDPWD';
  return folder === '' || /^(?:[/~$]|\w:)/.test(target) ? target : `${folder}/${target}`;
}

function filesOf(
  redirects: readonly Redirection[],
): Pick<ShellCommand, 'outputFiles' | 'inputFiles' | 'isAppending' | 'input'> {
  const outputFiles: string[] = [];
  const inputFiles: string[] = [];
  let input: string | undefined;
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') input = redirect.body.text;
    if (redirect.type !== 'Redirect' || redirect.operator.endsWith('&')) continue;
    const file = redirect.target?.value;
    if (file && !file.startsWith('/dev/')) (redirect.operator === '<' ? inputFiles : outputFiles).push(file);
  }
  const isAppending = redirects.some(({ operator }) => operator === '>>');
  return { outputFiles, inputFiles, isAppending, input };
}
