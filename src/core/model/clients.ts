export const CLIENT_IDS = ['claude-code', 'codex', 'gemini-cli', 'copilot', 'cursor', 'opencode'] as const;

/** A coding agent that assembles a context from a workspace's files. */
export type ClientId = (typeof CLIENT_IDS)[number];

export const CLIENT_NAMES: Record<ClientId, string> = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  'gemini-cli': 'Gemini CLI',
  copilot: 'Copilot',
  cursor: 'Cursor',
  opencode: 'OpenCode',
};

/** From runs of each client, or else its documentation, as of 2027-01-04. The `limits` setting overrides them. */
export const CLIENT_LIMITS = {
  claudeFileBytes: 4 * 2 ** 20,
  claudeImportDepth: 4,
  claudeSkillDescriptionChars: 1536,
  claudeSkillListingShare: 0.01,
  claudeSkillKeptTokens: 5000,
  claudeMemoryLines: 200,
  claudeMemoryChars: 25_000,
  claudeToolDescriptionChars: 4096,
  claudeSearchedToolDescriptionChars: 16_384,
  codexProjectBytes: 32_768,
  codexSkillListingShare: 0.02,
  codexServerInstructionChars: 250,
  geminiImportDepth: 5,
  copilotSkillNameChars: 64,
  copilotSkillDescriptionChars: 1024,
  copilotDeferredFromTools: 30,
};

export type ClientLimits = typeof CLIENT_LIMITS;

const MODELS = {
  claude: ['claude-opus-5-6', 'claude-sonnet-5-6', 'claude-haiku-5-5', 'claude-sonnet-4-6'],
  gpt: ['gpt-6.3-astra', 'gpt-6.2-sol', 'gpt-5.5'],
  gemini: ['gemini-3.8-flash', 'gemini-4-neon'],
};

/** The models to offer for a client. Any other can be typed. */
export function modelsOf(client: ClientId | null): string[] {
  if (client === 'claude-code') return MODELS.claude;
  if (client === 'codex') return MODELS.gpt;
  return client === 'gemini-cli' ? MODELS.gemini : Object.values(MODELS).flat();
}
