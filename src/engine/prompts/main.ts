import { answer } from '../../core/report/queries';
import type { PromptApi } from '../../protocol/prompts';
import { connectToHost, signalOf } from '../serve/host';
import { ServedPrompts } from './served-prompts';

// The process that checks prompt files.

const host = connectToHost();
const prompts = new ServedPrompts();

host.serve<PromptApi>({
  checkPrompts: (request) => prompts.check(request),
  measureServer: ({ key }, token) => prompts.measure(key, signalOf(token)),
  findFixes: ({ finding }) => prompts.fixesOf(finding),
  silenceFinding: ({ finding, open }) => prompts.silence(finding, open),
  openTrace: ({ file }) => prompts.open(file),
  closeTrace: ({ file }) => prompts.close(file),
  countPrompt: ({ file, access }, token) => prompts.count(file, access, signalOf(token)),
  query: ({ file, name, params }) => answer(prompts.profileOf(file), name, params as never),
});
host.connection.listen();
// An orderly exit also ends a server that is being measured.
process.on('SIGTERM', () => process.exit());
