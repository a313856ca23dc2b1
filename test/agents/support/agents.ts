// How to run each real agent headless against the mock. Its provider is set by arguments and variables
// where it can be, so that its settings files hold only what a test wrote.

export const MOCK_PORT = 4100;
const MOCK = `http://127.0.0.1:${MOCK_PORT}`;
const KEY = 'made-up-key';
const SYSTEM = `linux-${process.arch}`;

const hasTools = ({ tools }) => tools?.length > 0;
const option = (name, value) => (value ? [name, value] : []);

export const claudeCode = {
  client: 'claude-code',
  package: { name: `@anthropic-ai/claude-code-${SYSTEM}`, version: '2.1.358', program: 'claude' },
  args: ({ prompt, model }) => [
    '-p',
    prompt,
    '--permission-mode',
    'default',
    '--allowedTools',
    'Bash,Edit,Write',
    ...option('--model', model),
  ],
  env: { ANTHROPIC_BASE_URL: MOCK, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
  isTurn: hasTools,
  asksForSummary: /detailed summary/,
  shellTool: (command) => ({ name: 'Bash', input: { command } }),
};

export const codex = {
  client: 'codex',
  package: { name: '@openai/codex', version: '0.177.4', program: 'bin/codex.js' },
  args: ({ prompt, model }) => [
    'exec',
    ...['model_provider="mock"', `model_providers.mock={name="mock",base_url="${MOCK}/v1"}`].flatMap(
      (setting) => ['-c', setting],
    ),
    // Its own sandbox cannot start inside ours.
    ...option('--sandbox', 'danger-full-access'),
    ...option('--model', model),
    prompt,
  ],
  env: {},
  files: { '~/.codex/config.toml': '\n[projects."$ROOT"]\ntrust_level = "trusted"\n' },
  isTurn: () => true,
  asksForSummary: /CHECKPOINT COMPACTION/,
  shellTool: (cmd) => ({ name: 'exec_command', input: { cmd } }),
};

export const geminiCli = {
  client: 'gemini-cli',
  package: { name: '@google/gemini-cli', version: '0.72.0', program: 'bundle/gemini.js' },
  // Without a model, it first asks another which one to take.
  args: ({ prompt, model = 'gemini-3.8-flash' }) => ['--yolo', '--model', model, '--prompt', prompt],
  env: {
    GOOGLE_GEMINI_BASE_URL: MOCK,
    GEMINI_API_KEY: KEY,
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    GEMINI_CLI_NO_RELAUNCH: 'true',
  },
  // No argument or variable chooses how it signs in.
  files: { '~/.gemini/settings.json': { security: { auth: { selectedType: 'gemini-api-key' } } } },
  isTurn: hasTools,
  asksForSummary: /state_snapshot/,
  shellTool: (command) => ({ name: 'run_shell_command', input: { command } }),
};

export const copilotCli = {
  client: 'copilot',
  package: { name: `@github/copilot-${SYSTEM}`, version: '1.0.102', program: 'copilot' },
  args: ({ prompt, model = 'claude-sonnet-4.6' }) => ['--model', model, '--prompt', prompt],
  env: {
    COPILOT_OFFLINE: 'true',
    COPILOT_ALLOW_ALL: 'true',
    COPILOT_PROVIDER_TYPE: 'anthropic',
    COPILOT_PROVIDER_BASE_URL: MOCK,
    COPILOT_PROVIDER_API_KEY: KEY,
  },
  isTurn: hasTools,
  asksForSummary: /detailed summary/,
  shellTool: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
};

export const openCode = {
  client: 'opencode',
  package: { name: `opencode-${SYSTEM}`, version: '1.19.5', program: 'bin/opencode' },
  args: ({ prompt, model = 'claude-sonnet-4-6' }) => ['run', '--model', `anthropic/${model}`, prompt],
  env: {
    OPENCODE_DISABLE_MODELS_FETCH: 'true',
    OPENCODE_DISABLE_AUTOUPDATE: 'true',
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      provider: { anthropic: { options: { baseURL: `${MOCK}/v1`, apiKey: KEY } } },
    }),
  },
  isTurn: hasTools,
  asksForSummary: /anchored summary/,
  shellTool: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
};

export const qwenCode = {
  client: 'qwen-code',
  package: { name: '@qwen-code/qwen-code', version: '0.35.1', program: 'cli-entry.js' },
  args: ({ prompt, model = 'claude-sonnet-4-6' }) => [
    '--yolo',
    '--auth-type',
    'anthropic',
    '--model',
    model,
    '--prompt',
    prompt,
  ],
  env: { ANTHROPIC_BASE_URL: MOCK, ANTHROPIC_API_KEY: KEY, ANTHROPIC_MODEL: 'claude-sonnet-4-6' },
  // After the conversation it asks another agent what to remember.
  isTurn: ({ tools = [] }) => tools.some(({ name }) => name === 'run_shell_command'),
  asksForSummary: /state_snapshot/,
  shellTool: (command) => ({ name: 'run_shell_command', input: { command } }),
};

export const AGENTS = [claudeCode, codex, geminiCli, copilotCli, openCode];
