import type { Agent } from './agent';

export const copilotChat: Agent = {
  id: 'copilot-chat',
  name: 'Copilot Chat',
  formatIds: ['copilot-chat', 'copilot-chat-replay'],
  // Its settings are the editor's own.
  settingsFiles: () => [],
};
