import { defineFormat } from '../reader/format';
import { asObject, asTimeMs, firstItem } from '../../basics/json';
import { itemsOrSelf } from '../reader/parts';
import { linkExchanges } from './exchange-linker';
import { exchangeRows } from './logged-requests';

/** One HTTP exchange a line, as claude-trace writes them. Other proxies use the same few names. */
export const claudeTrace = defineFormat({
  id: 'claude-trace',
  name: 'claude-trace',
  holdsCredentials: true,
  recognises(value) {
    const { request, logged_at } = firstItem(value);
    const { url, body } = asObject(request);
    return typeof url === 'string' && (body ?? logged_at) !== undefined;
  },
  timeInFolder: (value) => asTimeMs(asObject(firstItem(value).request).timestamp),
  extract: (record) =>
    itemsOrSelf(record).flatMap((item) => {
      const pair = asObject(item.value);
      const request = asObject(pair.request);
      const response = asObject(pair.response);
      const logged = {
        request: request.body,
        response: response.body ?? response.body_raw ?? response.events,
        url: request.url,
        status: response.status_code ?? response.status,
        timeMs: asTimeMs(request.timestamp ?? pair.timestamp ?? pair.logged_at),
      };
      return exchangeRows(item, logged) ?? [];
    }),
  createLinker: linkExchanges,
});
