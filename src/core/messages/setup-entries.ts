import { detached } from '../basics/detached';
import { serverIdOf, type SetupEntry, type SetupKind } from '../model/setup';
import type { BlockDraft } from './block-draft';

// Tells which skills, agents, servers and tools a text lists, and how much of it each one takes.

/** A description may go on over several lines, so an entry lasts until the next one starts. */
const BULLET = /^- ([\w.:/-]{1,200}?)(?=: |:?$)/gm;
const ENTRY_STARTS: Record<NonNullable<BlockDraft['lists']>, RegExp> = {
  skill: BULLET,
  agent: BULLET,
  plugin: /^- `([^`\n]{1,200})`/gm,
  server: /^## (?!.*:\s*$)(.{1,200})$/gm,
  tool: /^([\w.-]{1,200})$/gm,
};

/** Where the names are known, they may have any letters. */
const ANY_START = /^(?:- |## )?(.{1,200}?)(?=: |:?$)/gm;

/** Codex's listings, by how their text starts. The entries follow the heading, and end at the next one. */
const HEADED_LISTINGS = [
  { start: '<skills_instructions>', heading: '### Available skills', kind: 'skill' },
  { start: '<plugins_instructions>', heading: '### Available plugins', kind: 'plugin' },
  { start: '<tools>', heading: 'Deferred tool namespaces:', kind: 'tool' },
] as const;

const SKILL_BODY =
  /^(?:Base directory for this skill: (.*)[\\/](.{1,200})|<skill>\s*<name>([^<\n]{1,200})<\/name>)/;
const PLUGIN_FOLDER = /[\\/]plugins[\\/]cache[\\/][^\\/]+[\\/]([^\\/]+)/;
/** The usual figure for English prose. */
const CHARS_PER_TOKEN = 4;
/** Holds the longest path that a system allows. */
const HEAD_CHARS = 4200;

/** Undefined for a text that is no listing, and no skill's body. */
export function setupEntriesIn(draft: BlockDraft): SetupEntry[] | undefined {
  const { layer, kind, lists, listedNames, text, framing } = draft;
  if (kind !== 'text') return undefined;
  if (!lists)
    return layer === 'memory' || layer === 'system'
      ? (headedEntriesIn(text) ?? skillBodyIn(text))
      : undefined;
  const names = new Set(listedNames);
  const starts =
    names.size === 0
      ? [...text.matchAll(ENTRY_STARTS[lists])]
      : [...text.matchAll(ANY_START)].filter(([, name = '']) => names.delete(name));
  // The words around a listing are sent whatever it holds, so no entry has a share in them.
  return entriesOf(lists, starts, text, text.length + (framing?.o200k ?? 0) * CHARS_PER_TOKEN);
}

function headedEntriesIn(text: string): SetupEntry[] | undefined {
  const listing = HEADED_LISTINGS.find(({ start }) => text.startsWith(start));
  const [section] = (listing && text.split(listing.heading)[1]?.split(/^(?:#|<\/)/m)) ?? [];
  if (!listing || !section) return undefined;
  const starts = section.matchAll(listing.kind === 'plugin' ? ENTRY_STARTS.plugin : BULLET);
  return entriesOf(listing.kind, [...starts], section, text.length);
}

function entriesOf(
  kind: SetupKind,
  starts: RegExpExecArray[],
  section: string,
  wholeChars: number,
): SetupEntry[] {
  return starts.map(({ 1: name = '', index }, at) => ({
    kind,
    name: detached(asInToolNames(kind, name)),
    share: ((starts[at + 1]?.index ?? section.length) - index) / wholeChars,
  }));
}

/** A server or plugin is listed by its title, and named otherwise in front of its tools and skills. */
function asInToolNames(kind: SetupKind, name: string): string {
  if (kind === 'server') return serverIdOf(name);
  return kind === 'plugin' ? name.toLowerCase().replaceAll(' ', '-') : name;
}

function skillBodyIn(text: string): SetupEntry[] | undefined {
  const [, folder = '', folderName, statedName] = SKILL_BODY.exec(text.slice(0, HEAD_CHARS)) ?? [];
  const name = statedName ?? folderName;
  if (!name) return undefined;
  const plugin = PLUGIN_FOLDER.exec(folder)?.[1];
  return [{ kind: 'skill', name: detached(plugin ? `${plugin}:${name}` : name), share: 1, isBody: true }];
}
