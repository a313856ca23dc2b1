import { launchOf } from './launch';
import type { Server } from './load';

const HIDDEN = '(hidden)';
const VARIABLE = /\$\{[^{}]+\}|\{env:[^{}]+\}|^(?:Bearer )?\$[A-Z_][A-Z\d_]*$/g;
const SECRET_NAME = /key|token|secret|pass|auth|credential|header|cookie/i;
/** A word that is neither an option nor a path, and holds nothing that a shell would run. */
const PLAIN_WORD = /^\w[\w.~+/=-]*$/;
/** A password in an address, a value under a telling name, a token after its scheme, and the usual forms of keys. */
const SECRET_IN_TEXT =
  /(:\/\/[^\s:/@]{0,200}:)[\w.~+%=!*-]+(?=@)|((?:key|token|secret|password|credential)s?=|\b(?:Bearer|Basic) |(?:key|token): ?)[\w.~+/%=-]+|\b(?:sk|gh[pousr]|xox[a-z])[-_][\w-]{16,}/gi;
// oxlint-disable-next-line no-control-regex -- Such characters could hide a part of the command.
const HIDING = /[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** All that decides what runs, without the credentials. A variable's name is shown, since its value is sent. */
export function describeLaunch(server: Server): string {
  const lines = launchOf(server).command ? commandLines(server) : addressLines(server);
  return lines.map((line) => line.replace(HIDING, '\ufffd')).join('\n');
}

function commandLines(server: Server): string[] {
  const { command, args, env, cwd, passedNames } = launchOf(server);
  const words = args.map((word, index) => (isSecretValue(word, args[index - 1]) ? HIDDEN : shown(word)));
  return [
    [shown(command), ...words].join(' '),
    `in ${cwd || server.folder}`,
    ...[...Object.entries(server.variables ?? {}), ...Object.entries(env)].map(variableLine),
    ...passedNames.map((name) => `with your ${name}`),
  ];
}

function addressLines(server: Server): string[] {
  const { url, headers, headerVariables, tokenVariable } = launchOf(server);
  return [
    `Connect to ${url ? shown(url) : 'nothing: it has no command and no URL'}`,
    ...Object.entries(server.variables ?? {})
      .filter(([name]) => url.includes(name))
      .map(variableLine),
    ...Object.entries(headers).map(([name, value]) => `with ${name}: ${hidden(value)}`),
    ...Object.entries(headerVariables).map(([name, variable]) => `with ${name}: your ${variable}`),
    ...(tokenVariable ? [`with Authorization: your ${tokenVariable}`] : []),
  ];
}

function variableLine([name, value]: [string, string]): string {
  return `with ${name}=${SECRET_NAME.test(name) ? hidden(value) : shown(value)}`;
}

function isSecretValue(word: string, option = ''): boolean {
  return /^--[\w-]+$/.test(option) && SECRET_NAME.test(option) && PLAIN_WORD.test(word);
}

function hidden(value: string): string {
  return value.match(VARIABLE)?.join(' ') ?? HIDDEN;
}

function shown(word: string): string {
  const masked = word.replace(SECRET_IN_TEXT, `$1$2${HIDDEN}`);
  return /^[^\s"']+$/.test(masked) ? masked : JSON.stringify(masked);
}
