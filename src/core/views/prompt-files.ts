// Prompt files have many language ids, so they are told by their paths, which have forward slashes here.

/** The files and folders that make a client load something in the folder that holds them. */
export const CLIENT_FILE =
  /(?:^|\/)(?:(?:CLAUDE(?:\.local)?|AGENTS(?:\.override)?|GEMINI)\.md|\.cursorrules|\.mcp\.json|opencode\.jsonc?|\.(?:claude|codex|agents|gemini|cursor|github|opencode))(?:\/|$)/;

export const JSON_FILE = /\.jsonc?$/i;
export const SOURCE_FILE = /\.(?:[cm]?[jt]s|[jt]sx|py)$/i;
/** Source without one of these words holds no prompt that we would find, and need not be parsed. */
export const PROMPT_WORD = /prompt|system|instruction|tools/i;

const PROMPT_FORMAT = /\.(?:prompty|prompt|prompt\.(?:md|ya?ml))$/i;
/** These also render web pages and settings, so the path must speak of prompts too. */
const TEMPLATE_FORMAT = /\.(?:jinja2?|j2|hbs|handlebars|mustache|ya?ml)$/i;
const TEXT_FORMAT = /\.(?:md|mdc|markdown|txt)$/i;
const PROMPT_FOLDER = /(?:^|[/_-])prompts?\/(?!.*readme)|system[_-]?prompt[^/]*$/i;

/** Takes a path relative to the workspace. */
export function isTemplatePath(path: string): boolean {
  if (PROMPT_FORMAT.test(path)) return true;
  if (TEMPLATE_FORMAT.test(path)) return /prompt/i.test(path) && !path.includes('.github/workflows/');
  return TEXT_FORMAT.test(path) && PROMPT_FOLDER.test(path) && !/(?:^|\/)docs?\//i.test(path);
}

/** By its format alone. Whether it is one takes a look at the workspace. */
export function mayBePrompt(path: string): boolean {
  const formats = [PROMPT_FORMAT, TEMPLATE_FORMAT, TEXT_FORMAT, SOURCE_FILE, CLIENT_FILE, JSON_FILE];
  return formats.some((format) => format.test(path));
}
