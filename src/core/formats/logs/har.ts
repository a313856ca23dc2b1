import { defineFormat, type ReaderHost, type TraceRecord } from '../reader/format';
import {
  asObject,
  asObjects,
  asString,
  asStrings,
  asTimeMs,
  decoded,
  isObject,
  type JsonObject,
} from '../../basics/json';
import { itemsAt } from '../reader/parts';
import { problemAt, type Rows } from '../reader/run-facts';
import type { Exchange } from './exchange-bodies';
import { linkExchanges } from './exchange-linker';
import { exchangeRows, pathOf, requestBody } from './logged-requests';

const MODEL_PATH =
  /\/(messages|completions|responses)$|generateContent$|rawPredict$|\/(invoke|converse)[\w-]*$/i;

const timeOf = ({ value }: TraceRecord): number | null => asTimeMs(asObject(value).startedDateTime);

/** HAR 1.2 has base64 for binary bodies. Polly.JS keeps a list of chunks, still compressed, and once used hex. */
function bodyText(message: JsonObject, body: JsonObject, host: ReaderHost): string {
  const text = asString(body.text);
  const encoding = body.encoding === 'base64' ? 'base64' : body._isBinary ? 'hex' : undefined;
  if (!encoding) return text;
  const header = asObjects(message.headers).find(({ name }) => /^content-encoding$/i.test(asString(name)));
  const chunks = text.startsWith('[') ? asStrings(decoded(text)) : [text];
  return host.unpack(chunks, encoding, asString(header?.value));
}

/** Undefined where the entry is other traffic. */
function entryRows(entry: TraceRecord, host: ReaderHost): Rows<Exchange> | undefined {
  const request = asObject(asObject(entry.value).request);
  const response = asObject(asObject(entry.value).response);
  const isToModel =
    !/^(get|head|options|delete)$/i.test(asString(request.method)) && MODEL_PATH.test(pathOf(request.url));
  const body = requestBody(bodyText(request, asObject(request.postData), host));
  if (!isToModel && !body?.model) return undefined;
  if (!body) return [problemAt(entry.source, 'This request was saved without a body that can be read.')];
  return exchangeRows(entry, {
    request: body,
    response: bodyText(response, asObject(response.content), host),
    url: request.url,
    status: response.status,
    timeMs: timeOf(entry),
  });
}

function* extract(record: TraceRecord, host: ReaderHost): Rows<Exchange> {
  const entries = isObject(asObject(record.value).log) ? itemsAt(record, 'log', 'entries') : [record];
  // The format leaves the order of entries open.
  entries.sort((a, b) => Number(timeOf(a)) - Number(timeOf(b)));
  let hasRequest = false;
  for (const entry of entries) {
    const rows = entryRows(entry, host);
    hasRequest ||= rows !== undefined;
    yield* rows ?? [];
  }
  if (!hasRequest) yield problemAt(record.source, 'None of its entries is a request to a model.');
}

/** An HTTP archive, from a browser, a proxy or a test recorder. */
export const har = defineFormat({
  id: 'har',
  name: 'HAR',
  holdsCredentials: true,
  recognises: (value) => Array.isArray(asObject(asObject(value).log).entries),
  nearMiss: (value) => (asObject(asObject(value).log).creator ? 'it has no "log.entries"' : undefined),
  extract,
  createLinker: linkExchanges,
});
