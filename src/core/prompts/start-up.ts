import { CLIENT_NAMES } from '../model/clients';
import { plural } from '../wording/quantities';
import type { BudgetEntry } from '../views/prompts';
import { tokensIn } from '../basics/sums';
import { passagesOf, type Load, type Part, type Unsized } from './clients/load';
import { measuredServers, type MeasuredServer } from './clients/servers';
import { entryAt, passageItem, toolItem, type Context, type Item, type Source } from './context';
import { isWithin, pathIn } from './disk';
import { topOf } from './document';
import type { Scan } from './scan';
import type { Sizer } from './sizer';

/** What a client takes from files at start-up. Its own system prompt and tools are in no file. */
export function startUpContext(load: Load, scan: Scan, sizer: Sizer, windowTokens: number | null): Context {
  const { workspace, folder, client } = load;
  const servers = measuredServers(load);
  const listings = load.always.filter(({ kind }) => kind === 'listing');
  const listingItems = fitListing(load, listings, sizer, windowTokens);
  const itemsOf = (part: Part): Item[] => {
    const listed = listingItems.get(part);
    if (listed) return listed.text ? [listed] : [];
    return partItems(load, part, sizer);
  };
  const entryOf = (part: Part): BudgetEntry =>
    entryAt(
      part.listing ?? topOf(part.document),
      workspace.show(part.path),
      sizer.pieces(passagesOf(part)),
      part.note,
    );
  const items = [
    ...servers.flatMap((server) => serverItems(load, server, sizer)),
    ...load.always.flatMap(itemsOf),
  ];
  const where = folder === workspace.root ? '' : ` in ${workspace.show(folder)}`;
  return {
    title: `Start-up context${where}`,
    sender: CLIENT_NAMES[client.id],
    items,
    stableTokens: tokensIn(items),
    always: [
      ...serverEntries(load, servers, sizer),
      ...load.always.flatMap((part) =>
        part.kind !== 'listing' ? entryOf(part) : part === listings[0] ? listingEntry(listingItems) : [],
      ),
      ...load.unsized.map(unsizedEntry),
      ...untrustedEntries(load),
    ],
    onDemand: [
      ...load.onDemand.map(entryOf),
      ...nestedParts(load, scan).map(entryOf),
      ...servers
        .filter(({ isDeferred }) => isDeferred)
        .map(({ server, tools }) =>
          entryAt(server, `MCP server ${server.name}`, sizer.tools(tools), 'each tool when it is needed'),
        ),
    ].sort((a, b) => (b.tokens ?? 0) - (a.tokens ?? 0)),
    notLoaded: notLoadedEntries(load, sizer),
  };
}

export function partItems({ workspace }: Load, part: Part, sizer: Sizer): Item[] {
  const label = part.kind === 'setting' ? (part.note ?? '') : workspace.show(part.path);
  return passagesOf(part).map((passage) => ({
    ...passageItem(passage, label, 'memory', sizer, { kind: 'file', label }),
    path: part.path,
  }));
}

function listingSource({ skill, path }: Part): Source {
  if (skill || /\/skill\.md$|\/commands?\//i.test(path)) return { kind: 'skills', label: 'Skills' };
  return { kind: 'agents', label: /\/agents?\//.test(path) ? 'Agents' : 'Rules on request' };
}

/** With the tools deferred, only their names are sent, and the server's instructions. */
export function serverItems({ client, limits }: Load, measured: MeasuredServer, sizer: Sizer): Item[] {
  const { server, tools, isDeferred } = measured;
  const mostChars = client.servers.mostChars?.(limits);
  const names = client.servers.hidesDeferredNames ? [] : tools.map(({ name }) => `${name}\n`);
  const source: Source = { kind: 'server', label: `MCP server ${server.name}` };
  const item = (label: string, layer: Item['layer'], text: string): Item[] =>
    text
      ? [
          {
            layer,
            kind: 'text',
            label: `${server.name}: ${label}`,
            text,
            at: server,
            source,
            tokens: sizer.count(text),
          },
        ]
      : [];
  const definitions = isDeferred
    ? item('tool names', 'tools', names.join(''))
    : tools.map((tool) =>
        toolItem({ ...tool, description: tool.description.slice(0, mostChars?.description) }, sizer, source),
      );
  return [
    ...definitions,
    ...item('instructions', 'system', measured.instructions.slice(0, mostChars?.instructions)),
  ];
}

function serverEntries(load: Load, servers: MeasuredServer[], sizer: Sizer): BudgetEntry[] {
  return [...load.servers.values()].map((server) => {
    const measured = servers.find((entry) => entry.server === server);
    const label = `MCP server ${server.name}`;
    if (!measured) return entryAt(server, label, null, 'not measured yet');
    const note = plural(measured.tools.length, 'tool') + (measured.isDeferred ? ', deferred' : '');
    return entryAt(server, label, tokensIn(serverItems(load, measured, sizer)), note);
  });
}

/** The item of each line, as the limit on the client's listing of skills leaves it. */
function fitListing(
  load: Load,
  listings: Part[],
  sizer: Sizer,
  windowTokens: number | null,
): Map<Part, Item> {
  const skills = listings.flatMap(({ skill, listing }) =>
    skill && listing ? { ...skill, line: listing.text } : [],
  );
  const fitted = load.client.fitSkills?.(load, skills, { model: sizer.model, windowTokens }) ?? [];
  const lines = new Map(skills.map(({ path }, index) => [path, fitted[index]]));
  const entries = listings.flatMap((part) =>
    passagesOf(part).map((passage): [Part, Item] => {
      const item = passageItem(passage, `Listing: ${part.note}`, 'memory', sizer, listingSource(part));
      const text = lines.get(part.path) ?? item.text ?? '';
      return [part, text === item.text ? item : { ...item, text, tokens: sizer.count(text) }];
    }),
  );
  return new Map(entries);
}

function listingEntry(items: Map<Part, Item>): BudgetEntry[] {
  const all = [...items.values()];
  const shortenedCount = [...items].filter(([{ listing }, { text }]) => listing?.text !== text).length;
  const note = `for ${plural(all.length, 'item')} loaded on demand${shortenedCount > 0 ? `; the listing's limit cuts ${shortenedCount} of them` : ''}`;
  return all.slice(0, 1).map(({ at }) => entryAt(at, 'Names and descriptions', tokensIn(all), note));
}

function nestedParts(load: Load, { startFolders }: Scan): Part[] {
  const below = startFolders.filter((folder) => folder !== load.folder && isWithin(load.folder, folder));
  return below.flatMap((folder) =>
    load.client.nestedNames.flatMap((name) => {
      const extent = load.client.id === 'claude-code' ? 'bodyWithoutComments' : 'whole';
      const part = load.partAt(pathIn(folder, name), 'instructions', folder, extent);
      return part && !load.has(part.document) ? { ...part, note: 'when it works in that folder' } : [];
    }),
  );
}

function unsizedEntry({ at, label, note }: Unsized): BudgetEntry {
  return entryAt(at, label, null, note);
}

function notLoadedEntries(
  { always, skipped, turnedOff, problems, workspace }: Load,
  sizer: Sizer,
): BudgetEntry[] {
  const cuts = always.flatMap(({ document, cutAt, path, scope }) => {
    if (cutAt === undefined) return [];
    const label = `${workspace.show(path)}, from line ${document.lineOf(cutAt)}`;
    return entryAt(
      document.at({ start: cutAt, end: cutAt }),
      label,
      sizer.count(document.text.slice(cutAt)),
      scope ? 'past the byte budget' : 'past its limit',
    );
  });
  return [
    ...cuts,
    ...skipped.map(({ document, reason }) =>
      entryAt(topOf(document), workspace.show(document.file), sizer.count(document.text), reason),
    ),
    ...turnedOff.map(unsizedEntry),
    ...problems.map(({ file, line, message }) => ({
      file,
      line,
      label: workspace.show(file),
      tokens: null,
      note: message,
    })),
  ];
}

/** The client loads them, but we may not look. */
function untrustedEntries({ failedImports, always, skipped }: Load): BudgetEntry[] {
  const listed = new Set([...always, ...skipped].map(({ document }) => document.file));
  return failedImports
    .filter(({ cause, path }) => cause === 'untrusted' && !listed.has(path))
    .map((at) =>
      entryAt(at, `@${at.target}`, null, 'not read here: it lies outside a workspace that is not trusted'),
    );
}
