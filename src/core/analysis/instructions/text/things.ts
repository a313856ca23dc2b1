// The things that a rule names, told apart by how they are written.

export interface Thing {
  is: 'path' | 'command' | 'option' | 'name';
  text: string;
  /** Of a command. Any other thing is one word. */
  words: string[];
}

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));

/** Programs whose names mean nothing else. */
const PROGRAMS =
  setOf(`npm npx pnpm pnpx yarn bun bunx deno pip pip3 uv uvx poetry pipenv conda pytest jest vitest eslint prettier
  ruff mypy tsc git gh sudo rm rmdir mv cp chmod chown curl wget ssh scp rsync sed awk grep rg ripgrep fd ls jq perl docker
  docker-compose podman kubectl helm terraform pulumi aws gcloud apt apt-get brew cargo rustup gradle mvn dotnet psql mysql
  pkill killall systemctl vim nano tmux prisma alembic composer`);
/** Also plain words, so they count only after "use" or "run", or with a sub-command. */
const WORDLIKE_PROGRAMS = setOf(
  'go make find cat kill node python python3 sleep cd echo head tail touch black bash sh just mise',
);
const SUB_COMMANDS =
  setOf(`add am amend apply audit branch build check checkout cherry-pick ci clean clippy commit compose config create db
  delete deploy destroy dev down drop exec fetch fix fmt format get i init install lint merge migrate mod pr prune publish pull
  push rebase release remove reset restore revert rm run start stash switch sync system tag test tidy typecheck uninstall up
  update upgrade vet worktree`);
/** Said without "git" ahead of them. */
const GIT_WORDS = new Map(
  Object.entries({
    'git commit --amend': 'amend amends amending',
    'git rebase': 'rebase rebases rebasing',
    'git merge': 'merge merging',
    'git stash': 'stash stashing',
  }).flatMap(([command, words]) => words.split(' ').map((word) => [word, command])),
);
const FILE_ENDING =
  /^(?!console\.|node\.js$|next\.js$|vue\.js$).*\.(?:[cm]?[jt]sx?|json[cl5]?|ya?ml|toml|ini|cfg|conf|env|lockb?|sum|mod|mdx?|txt|rst|py|ipynb|go|rs|rb|java|kts?|gradle|swift|cs|csproj|c|cc|cpp|h|hpp|php|sh|sql|prisma|proto|graphql|tf|s?css|html?|xml|svg|vue|svelte|snap|csv|pem|key|log|db)$/i;

export function thingOf(text: string): Thing {
  const words = text.split(/\s+/);
  const [first = ''] = words;
  if (/^\.(?:only|skip|unwrap|expect|then)\b/.test(first)) return { is: 'name', text, words: [text] };
  if (first.startsWith('-')) return { is: 'option', text, words };
  const isProgram = PROGRAMS.has(first) || WORDLIKE_PROGRAMS.has(first);
  if (isProgram || (words.length > 1 && first.startsWith('./'))) return { is: 'command', text, words };
  // An at sign ahead of a file mentions it. Ahead of anything else it is part of a name.
  const path = /^@.*(?:\.\w+|\/)$/.test(text) ? text.slice(1) : text;
  const isPath =
    /^[\w~*.-][\w@*.:-]*(?:[/\\][\w@*.-]*)+$|^\/[\w*./-]+$|^\.[\w*.-]+$|^[\w.-]*\*[\w*.-]*$/.test(path) ||
    (words.length === 1 && FILE_ENDING.test(path));
  return isPath ? { is: 'path', text: path, words: [path] } : { is: 'name', text, words: [text] };
}

/** As in "the .sql files". `.env` is a file of its own. */
export function isFileEnding(text: string): boolean {
  return /^\.(?!env$)\w+$/.test(text) && FILE_ENDING.test(text);
}

/** A command that is written as plain words, such as "git reset --hard". */
export function commandAt(units: string[], at: number, before: string | undefined): Thing | undefined {
  const program = units[at] ?? '';
  const gitCommand = GIT_WORDS.get(program);
  if (gitCommand) return { is: 'command', text: gitCommand, words: [program] };
  if (!PROGRAMS.has(program) && !WORDLIKE_PROGRAMS.has(program)) return undefined;
  const words = [program];
  for (
    let next = units[at + 1] ?? '';
    SUB_COMMANDS.has(next) || /^-\S|^\.$/.test(next);
    next = units[at + words.length] ?? ''
  )
    words.push(next);
  const isMeant =
    PROGRAMS.has(program) ||
    (program !== 'just' &&
      (before === 'use' ||
        before === 'run' ||
        before === 'insteadOf' ||
        (before === 'not' && /^(?:python|node)/.test(program)) ||
        words.length > 1));
  return isMeant ? { is: 'command', text: words.join(' ').replace('ripgrep', 'rg'), words } : undefined;
}
