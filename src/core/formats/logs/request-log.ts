import type { Format } from '../reader/format';
import { asObject, asObjects, asString, asTimeMs, firstItem, type JsonObject } from '../../basics/json';
import { itemsOrSelf } from '../reader/parts';
import { shapeOfRequest } from '../../messages';
import { LoggedRequests, requestBody } from './logged-requests';

const NO_REQUEST = 'This line holds no Anthropic, OpenAI or Gemini request, and was skipped.';
/** A bare list of messages is a conversation. These make it a request. */
const REQUEST_FIELDS = ['model', 'max_tokens', 'anthropic_version', 'system', 'instructions'];

function isBody(body: JsonObject): boolean {
  // With its response beside the messages, it is a stored conversation.
  if (!shapeOfRequest(body) || body.choices || body.usage) return false;
  if (asObjects(body.contents).some(({ parts }) => parts)) return true;
  return REQUEST_FIELDS.some((key) => key in body);
}

/** JSON Lines of `{ request, response?, timestamp?, model? }`, or request bodies by themselves. */
export const requestLog: Format = {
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
  createReader(builder) {
    const requests = new LoggedRequests(builder);
    return {
      read(record) {
        for (const item of itemsOrSelf(record)) {
          const line = asObject(item.value);
          const { request = line, response, timestamp, model } = line;
          const details = {
            timeMs: asTimeMs(timestamp),
            model: asString(model),
            url: line.url ?? line.path ?? line['url path'],
          };
          if (!requests.add(item, { request, response, ...details }))
            builder.addProblem(item.source, NO_REQUEST);
        }
      },
    };
  },
};
