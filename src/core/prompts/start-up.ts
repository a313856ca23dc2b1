import { CLIENT_NAMES } from '../model/clients';
import { plural } from '../wording/quantities';
import type { BudgetEntry } from '../views/prompts';
import { tokensIn } from '../basics/sums';
import { passagesOf, type Load, type Part } from './clients/load';
import { measuredServers, type MeasuredServer } from './clients/servers';
import { entryAt, passageItem, toolItem, type Context, type Item } from './context';
import { isWithin, pathIn } from './disk';
import { topOf } from './document';
import type { Scan } from './scan';
import type { Sizer } from './sizer';

/** Codex's budget for the listing where the window is unknown, at four characters a token. */
const UNKNOWN_WINDOW_LISTING_TOKENS = 2000;

/** What a client takes from files at start-up. Its own system prompt and tools are in no file. */
export function startUpContext(load: Load, scan: Scan, sizer: Sizer, windowTokens: number | null): Context {
  const { workspace, folder, client } = load;
  const servers = measuredServers(load);
  const listings = load.always.filter(({ listing }) => listing);
  const listingItems = fitListing(load, listings, sizer, windowTokens);
  const itemsOf = (part: Part): Item[] => {
    const listed = listingItems.get(part);
    const name = workspace.show(part.path);
    return listed
      ? [listed]
      : passagesOf(part).map((passage) => ({
          ...passageItem(passage, name, 'memory', sizer),
          path: part.path,
        }));
  };
  const entryOf = (part: Part): BudgetEntry =>
    entryAt(topOf(part.document), workspace.show(part.path), sizer.pieces(passagesOf(part)), part.note);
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
        !part.listing ? entryOf(part) : part === listings[0] ? listingEntry(listingItems) : [],
      ),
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

/** With the tools deferred, only their names are sent, and the server's instructions. */
export function serverItems({ client, workspace }: Load, measured: MeasuredServer, sizer: Sizer): Item[] {
  const { server, tools, isDeferred } = measured;
  const mostChars = client.id === 'claude-code' ? workspace.limits.claudeToolDescriptionChars : undefined;
  const item = (label: string, layer: Item['layer'], text: string): Item[] =>
    text
      ? [
          {
            layer,
            kind: 'text',
            label: `${server.name}: ${label}`,
            text,
            at: server,
            tokens: sizer.count(text),
          },
        ]
      : [];
  const definitions = isDeferred
    ? item('tool names', 'tools', tools.map(({ name }) => name).join('\n'))
    : tools.map((tool) => toolItem({ ...tool, description: tool.description.slice(0, mostChars) }, sizer));
  return [...definitions, ...item('instructions', 'system', measured.instructions.slice(0, mostChars))];
}

function serverEntries(load: Load, servers: MeasuredServer[], sizer: Sizer): BudgetEntry[] {
  return [...load.servers.values()].map((server) => {
    const measured = servers.find((entry) => entry.server === server);
    const label = `MCP server ${server.name}`;
    if (!measured) return entryAt(server, label, null, 'not measured yet');
    const note = plural(measured.tools.length, 'tool') + (measured.isDeferred ? ', names only' : '');
    return entryAt(server, label, tokensIn(serverItems(load, measured, sizer)), note);
  });
}

/** Past its share of the window, a listing loses descriptions. Which ones depends on use, so we take the last. */
function fitListing(
  { client, workspace }: Load,
  listings: Part[],
  sizer: Sizer,
  windowTokens: number | null,
): Map<Part, Item> {
  const { claudeSkillListingShare, codexSkillListingShare } = workspace.limits;
  let leftTokens = Infinity;
  if (client.id === 'claude-code' && windowTokens) leftTokens = windowTokens * claudeSkillListingShare;
  if (client.id === 'codex')
    leftTokens = windowTokens ? windowTokens * codexSkillListingShare : UNKNOWN_WINDOW_LISTING_TOKENS;
  const entries = listings.flatMap((part) =>
    passagesOf(part).map((passage): [Part, Item] => {
      const item = passageItem(passage, `Listing: ${part.note}`, 'memory', sizer);
      const isAgent = part.path.includes('/agents/');
      if (isAgent || (leftTokens -= item.tokens) >= 0) return [part, item];
      const text = `- ${part.note}\n`;
      return [part, { ...item, text, tokens: sizer.count(text) }];
    }),
  );
  return new Map(entries);
}

function listingEntry(items: Map<Part, Item>): BudgetEntry[] {
  const all = [...items.values()];
  const shortenedCount = [...items].filter(([{ listing }, { text }]) => listing?.text !== text).length;
  const note = `names and descriptions${shortenedCount > 0 ? `; ${shortenedCount} lose the description to the listing's limit` : ''}`;
  return all
    .slice(0, 1)
    .map(({ at }) => entryAt(at, `Listing of ${all.length} on demand`, tokensIn(all), note));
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

function notLoadedEntries({ always, skipped, failedImports, workspace }: Load, sizer: Sizer): BudgetEntry[] {
  const cuts = always.flatMap(({ document, cutAt, path }) => {
    if (cutAt === undefined) return [];
    const label = `${workspace.show(path)}, from line ${document.lineOf(cutAt)}`;
    return entryAt(
      document.at({ start: cutAt, end: cutAt }),
      label,
      sizer.count(document.text.slice(cutAt)),
      'past the byte budget',
    );
  });
  return [
    ...cuts,
    ...skipped.map(({ document, reason }) =>
      entryAt(topOf(document), workspace.show(document.file), sizer.count(document.text), reason),
    ),
    ...failedImports
      .filter(({ cause }) => cause === 'untrusted')
      .map((at) =>
        entryAt(at, `@${at.target}`, null, 'not read here: it lies outside a workspace that is not trusted'),
      ),
  ];
}
