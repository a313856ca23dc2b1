// Runs in the editor's extension host. Findings show that both child processes start under Electron.
const { setTimeout: delay } = require('node:timers/promises');
const { languages, Uri, window, workspace } = require('vscode');

const TIMEOUT_MS = 90_000;
const EXAMPLE = 'invoice-rounding.jsonl';

async function waitFor(what, holds) {
  for (const deadline = Date.now() + TIMEOUT_MS; !holds(); await delay(200))
    if (Date.now() > deadline) throw new Error(`There is no ${what}.`);
}

const hasFindings = (name) =>
  languages.getDiagnostics().some(([{ path }, findings]) => path.endsWith(name) && findings.length > 0);

exports.run = async () => {
  const tabs = () => window.tabGroups.all.flatMap((group) => group.tabs);
  await waitFor('inspector', () =>
    tabs().some(({ input }) => input?.viewType === 'contextProfiler.inspector'),
  );
  await waitFor('finding on the example', () => hasFindings(EXAMPLE));
  await window.showTextDocument(Uri.joinPath(workspace.workspaceFolders[0].uri, 'CLAUDE.md'));
  await waitFor('finding on a prompt file', () => hasFindings('CLAUDE.md'));
};
