import { CLIENT_IDS, type ClientId } from '../../model/clients';
import { pathIn } from '../disk';
import type { Workspace } from '../workspace';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { copilot } from './copilot';
import { cursor } from './cursor';
import { geminiCli } from './gemini-cli';
import { Load, type Client } from './load';
import { openCode } from './opencode';

const CLIENTS: Record<ClientId, Client> = {
  'claude-code': claudeCode,
  codex,
  'gemini-cli': geminiCli,
  copilot,
  cursor,
  opencode: openCode,
};

/** Those that the settings name, or else those that have left a sign in the folder or above it. */
export function clientsInUse(workspace: Workspace, folder: string): ClientId[] {
  const chain = workspace.chain(folder);
  const hasSign = (id: ClientId): boolean =>
    chain.some((path) => CLIENTS[id].signs.some((sign) => workspace.kindOf(pathIn(path, sign))));
  return workspace.settingsAt(folder).clients ?? CLIENT_IDS.filter(hasSign);
}

export function loadOf(workspace: Workspace, client: ClientId, folder: string): Load {
  return workspace.remember(`load ${client} ${folder}`, () => new Load(CLIENTS[client], workspace, folder));
}
