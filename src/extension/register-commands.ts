import * as vscode from 'vscode';

/** Each by its name in package.json, without the prefix. */
export function registerAll(commands: Record<string, (...args: never[]) => unknown>): vscode.Disposable {
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`contextProfiler.${name}`, run),
    ),
  );
}
