import type { Agent } from './agent';
import { UNKNOWN_LIMITS } from './limits';

// Cursor is closed. These names are from transcripts that other readers quote, as of 2027-01-04.

export const cursor: Agent = {
  id: 'cursor',
  name: 'Cursor',
  formatIds: ['cursor'],
  settingsFiles: () => [],
  limits: UNKNOWN_LIMITS,
  tools: {
    effects: { run: 'Shell', edit: 'StrReplace', search: 'SemanticSearch' },
    arguments: { content: 'contents', folder: 'working_directory' },
  },
};
