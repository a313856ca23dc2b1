import { defineFormat } from '../reader/format';
import { asObject, asObjects, asString, asTimeMs, firstItem, type JsonObject } from '../../basics/json';
import { itemsOrSelf } from '../reader/parts';
import { shapeOfRequest } from '../../messages';
import { problemAt } from '../reader/run-facts';
import { linkExchanges } from './exchange-linker';
import { exchangeRows, requestBody } from './logged-requests';

const NO_REQUEST = 'This line holds no Anthropic, OpenAI or Gemini request, and was skipped.';
/** A bare list of messages is a conversation. These make it a request. */
const REQUEST_FIELDS = [
  'model',
  'modelId',
  'inferenceConfig',
  'toolConfig',
  'max_tokens',
  'anthropic_version',
  'system',
  'instructions',
];

function isBody(body: JsonObject): boolean {
  // With its response beside the messages, it is a stored conversation.
  if (!shapeOfRequest(body) || body.choices || body.usage) return false;
  if (asObjects(body.contents).some(({ parts }) => parts)) return true;
  return REQUEST_FIELDS.some((key) => key in body);
}

/** JSON Lines of `{ request, response?, timestamp?, model? }`, or request bodies by themselves. */
export const requestLog = defineFormat({
  id: 'request-log',
  name: 'Request log',
  recognises: (value) => requestBody(firstItem(value).request) !== undefined || isBody(firstItem(value)),
  nearMiss(value) {
    const line = firstItem(value);
    if ('request' in line) return 'its "request" has no "messages", "input" or "contents"';
    return 'response' in line || 'choices' in line || ('usage' in line && 'model' in line)
      ? 'it holds a response without the "request" that was sent'
      : undefined;
  },
  timeInFolder: (value) => asTimeMs(firstItem(value).timestamp),
  extract: (record) =>
    itemsOrSelf(record).flatMap((item) => {
      const line = asObject(item.value);
      const { request = line, response, timestamp, model } = line;
      const url = line.url ?? line.path ?? line['url path'];
      const logged = {
        request,
        response,
        url,
        status: line.status,
        timeMs: asTimeMs(timestamp),
        model: asString(model),
      };
      return exchangeRows(item, logged) ?? problemAt(item.source, NO_REQUEST);
    }),
  createLinker: linkExchanges,
});
