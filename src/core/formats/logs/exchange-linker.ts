import type { TraceBuilder } from '../reader/builder';
import type { Linker } from '../reader/format';
import type { Exchange } from './exchange-bodies';
import { Exchanges } from './exchanges';

/** The linker of every log of whole requests. */
export function linkExchanges(builder: TraceBuilder): Linker<Exchange> {
  const exchanges = new Exchanges(builder);
  return { link: (exchange) => void exchanges.add(exchange) };
}
