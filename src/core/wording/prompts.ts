import { CLIENT_NAMES } from '../model/clients';
import type { Basis } from '../model/tokens';
import type { InputRates, PromptBudget } from '../views/prompts';
import { atLeast, aboutTokens, formatTokens, plural } from './quantities';

/** Where the size of the client's own system prompt and tools comes from, or why there is none. */
export function clientShareWords({ client, clientShare }: PromptBudget): string {
  if (!client) return '';
  const own = `${CLIENT_NAMES[client]}'s own system prompt and tools`;
  return clientShare
    ? `${own} add ${aboutTokens(clientShare.tokens)}, going by its newest run here.`
    : `${own} come on top. They are in no file, and no run here shows them yet.`;
}

/** With its sign, as in “−1.2k”. */
export function formatChange(tokens: number, basis: Basis): string {
  if (tokens === 0) return '0';
  return `${basis === 'estimated' ? '≈' : ''}${tokens < 0 ? '−' : '+'}${formatTokens(Math.abs(tokens))}`;
}

/** A prompt costs fractions of a cent a call, so this keeps two significant digits. */
function formatCallUsd(usd: number): string {
  return `≈$${usd >= 0.1 || usd === 0 ? usd.toFixed(2) : usd.toFixed(Math.min(8, 1 - Math.floor(Math.log10(usd))))}`;
}

/** What a start-up context lacks of the files around it, a sentence each. */
export function omissionWords({ client, always, notLoaded }: PromptBudget): string[] {
  if (!client) return [];
  return [
    ...notLoaded.map(({ label, note }) => `Not loaded by ${CLIENT_NAMES[client]}: ${label} (${note}).`),
    ...always.filter(({ tokens }) => tokens === null).map(({ label, note }) => `${label} is ${note}`),
  ];
}

/** Why a total is only a part. Empty where it is whole. */
export function unknownPartWords({ always }: PromptBudget): string {
  const count = always.filter(({ tokens }) => tokens === null).length;
  return count > 0 ? `That leaves out ${plural(count, 'part')} of unknown size.` : '';
}

export function costWords(tokens: number, rates: InputRates | null, isLowerBound = false): string {
  if (!rates) return 'The model has no known price.';
  const usd = (rate: number): string => {
    const figure = formatCallUsd(tokens * rate);
    return isLowerBound ? atLeast(figure) : figure;
  };
  return `${usd(rates.input)} a call, or ${usd(rates.cacheRead)} from cache.`;
}
