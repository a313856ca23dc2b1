import type { ServerView } from '../../views/prompts';
import { tokensIn } from '../../basics/sums';
import { describeLaunch } from '../../prompts/clients/describe-launch';
import type { Load, Server } from '../../prompts/clients/load';
import { keyOf, measuredServers } from '../../prompts/clients/servers';
import { rangeOf, type Document } from '../../prompts/document';
import { Sizer } from '../../prompts/sizer';
import { serverItems } from '../../prompts/start-up';
import type { Survey } from '../../prompts/survey';

/** A settings file may serve several clients, and the chosen one comes first. */
export function serverViews({ loads }: Survey, chosen: Load, document: Document, sizer: Sizer): ServerView[] {
  const own = (load: Load): Server[] =>
    [...load.servers.values()].filter((server) => server.document === document);
  const load = [chosen, ...loads].find((other) => own(other).length > 0);
  if (!load) return [];
  const measured = measuredServers(load);
  return own(load).map((server) => {
    const answer = measured.find((entry) => entry.server === server);
    const tokensWhen = (isDeferred: boolean): number =>
      tokensIn(answer ? serverItems(load, { ...answer, isDeferred }, sizer) : []);
    return {
      ...rangeOf(server),
      name: server.name,
      key: keyOf(server),
      launch: describeLaunch(server),
      measured: answer
        ? {
            tools: serverItems(load, { ...answer, isDeferred: false, instructions: '' }, sizer).map(
              ({ label, tokens }) => ({
                name: label.slice(load.client.servers.toolName(server.name, '').length),
                tokens,
              }),
            ),
            fullTokens: tokensWhen(false),
            deferredTokens: tokensWhen(true),
            note: `${load.clientName} ${answer.isDeferred ? 'defers them' : 'sends them in full'}`,
          }
        : null,
    };
  });
}
