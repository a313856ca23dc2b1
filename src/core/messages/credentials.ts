import { asString, decoded, isObject } from '../basics/json';

const HIDDEN = '[hidden]';
/** Headers go as a whole, since a gateway may take its key under any name. */
const SECRET_NAME =
  /header|cookie|query_?(string|params)|authorization|api[-_.]?key|access[-_.]?key|private[-_.]?key|secret|password|credential|(^|[-_.]|access|auth|refresh|session|bearer)token$/i;
const URL_ALONE = /^(?:[a-z][\w+.-]{0,20}:\/\/|\/)\S*$/i;
const PUBLIC_WORD = /^(?:v\d(?:alpha|beta)?\d?|www|api|mcp|sse|chat|completions|messages|models|responses)$/i;

/** A copy without headers, keys, and the parts of URLs that can hold one. JSON within a text is opened up. */
export function withoutCredentials(given: unknown): unknown {
  const value = decoded(given);
  if (typeof value === 'string') return URL_ALONE.test(value) ? bareUrl(value) : value;
  if (Array.isArray(value)) return value.map(withoutCredentials);
  if (!isObject(value)) return value;
  // Spans and archives list their fields as pairs.
  const isSecretPair = SECRET_NAME.test(asString(value.key ?? value.name));
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => {
      const isSecret = SECRET_NAME.test(key) || (isSecretPair && key === 'value');
      return [key, isSecret && field && typeof field !== 'number' ? HIDDEN : withoutCredentials(field)];
    }),
  );
}

/** A key can stand in any part of an address, and look like any word, so only well-known words are shown. */
function bareUrl(url: string): string {
  const [, scheme = '', authority = '', path = '', mark] =
    /^([^/]+\/\/)?([^/?#]*)([^?#]*)([?#])?/.exec(url) ?? [];
  const rest = mark ? `${mark}${HIDDEN}` : '';
  // Without a scheme, it is mostly the path of a file.
  if (!scheme || /^file:/i.test(scheme)) return `${scheme}${authority}${path}${rest}`;
  const host = authority.replace(/.*@/, '');
  const user = host === authority ? '' : `${HIDDEN}@`;
  return `${scheme}${user}${bareHost(host)}${path.replace(/[^/]+/g, publicWord)}${rest}`;
}

function bareHost(host: string): string {
  if (/^[\d.:]+$/.test(host)) return host;
  const labels = host.split('.');
  return [...labels.slice(0, -2).map(publicWord), ...labels.slice(-2)].join('.');
}

function publicWord(word: string): string {
  return PUBLIC_WORD.test(word) ? word : HIDDEN;
}
