import type { Format } from '../format';
import { asObject, asObjects, asString, asTimeMs, isObject, type JsonObject } from '../json';
import { shapeOfRequest } from '../shapes';
import { Exchanges } from './exchanges';
import { locatorOf } from './request-lines';

const NO_REQUEST = 'This line holds no Anthropic, OpenAI or Gemini request, and was skipped.';
/** A bare list of messages is a conversation. These make it a request. */
const REQUEST_FIELDS = ['model', 'max_tokens', 'anthropic_version', 'system', 'instructions'];

function isBody(body: JsonObject): boolean {
  if (!shapeOfRequest(body)) return false;
  if (asObjects(body.contents).some(({ parts }) => parts)) return true;
  return REQUEST_FIELDS.some((key) => key in body);
}

/** JSON Lines of `{ request, response?, timestamp?, model? }`, or request bodies by themselves. */
export const requestLog: Format = {
  id: 'request-log',
  name: 'Request log',
  recognises: (value) => isObject(value) && (shapeOfRequest(value.request) !== undefined || isBody(value)),
  timeInFolder: (value) => asTimeMs(asObject(value).timestamp),
  createReader(builder) {
    const exchanges = new Exchanges(builder);
    return {
      read(record) {
        const { value, source } = record;
        const { request = value, response, timestamp, model } = asObject(value);
        const exchange = {
          request,
          response,
          timeMs: asTimeMs(timestamp),
          model: asString(model),
          source,
          locate: locatorOf(record),
        };
        if (!exchanges.add(exchange)) builder.addProblem(source, NO_REQUEST);
      },
    };
  },
};
