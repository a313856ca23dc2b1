const { commands, Uri, workspace } = require('vscode');

exports.activate = async () => {
  const example = Uri.joinPath(workspace.workspaceFolders[0].uri, 'invoice-rounding.jsonl');
  await commands.executeCommand('contextProfiler.inspect', example);
  await commands.executeCommand('contextProfiler.openTrace', example);
};
