import type { Block } from '../../model/block';
import type { CacheControl } from '../../model/cache';
import { extend, type Chain, type Link } from '../../model/chain';
import type { Call, Thread, Trace } from '../../model/trace';

// A trace as plain JSON. Blocks and links are named by their index, and an empty chain is -1.

export interface PackedCall extends Omit<Call, 'preamble' | 'history' | 'reply' | 'cacheControl'> {
  preamble: number;
  history: number;
  reply: number[];
  cacheControl?: Omit<CacheControl, 'markers'> & { markers: { block: number; ttl: string | null }[] };
}

export interface PackedThread extends Omit<Thread, 'calls'> {
  calls: PackedCall[];
}

export interface PackedTrace extends Omit<Trace, 'threads' | 'amended'> {
  threads: PackedThread[];
  /** Each comes after its previous one. */
  links: [block: number, previous: number][];
}

export function pack({ amended: _amended, ...trace }: Trace): PackedTrace {
  const links: PackedTrace['links'] = [];
  const indexes = new Map<Chain, number>([[null, -1]]);
  const packChain = (chain: Chain): number => {
    const unseen: Link[] = [];
    for (let link = chain; link && !indexes.has(link); link = link.previous) unseen.push(link);
    for (const link of unseen.reverse())
      indexes.set(link, links.push([link.block.id, indexes.get(link.previous) ?? -1]) - 1);
    return indexes.get(chain) ?? -1;
  };
  const packCall = ({ preamble, history, reply, cacheControl, ...call }: Call): PackedCall => ({
    ...call,
    preamble: packChain(preamble),
    history: packChain(history),
    reply: reply.map(({ id }) => id),
    cacheControl: cacheControl && {
      ...cacheControl,
      markers: cacheControl.markers.map(({ block, ttl }) => ({ block: block.id, ttl })),
    },
  });
  const threads = trace.threads.map((thread) => ({ ...thread, calls: thread.calls.map(packCall) }));
  return { ...trace, threads, links };
}

export function unpack({ threads, links, ...trace }: PackedTrace): Trace {
  const blockOf = (id: number): Block => trace.blocks[id] as Block;
  const chains: Chain[] = [];
  for (const [block, previous] of links) chains.push(extend(chains[previous] ?? null, [blockOf(block)]));
  const unpackCall = ({ preamble, history, reply, cacheControl, ...call }: PackedCall): Call => ({
    ...call,
    preamble: chains[preamble] ?? null,
    history: chains[history] ?? null,
    reply: reply.map(blockOf),
    cacheControl: cacheControl && {
      ...cacheControl,
      markers: cacheControl.markers.map(({ block, ttl }) => ({ block: blockOf(block), ttl })),
    },
  });
  return { ...trace, threads: threads.map((thread) => ({ ...thread, calls: thread.calls.map(unpackCall) })) };
}
