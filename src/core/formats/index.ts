import { claudeCode } from './claude-code';
import { codex } from './codex';
import type { Format } from './format';
import { requestLog } from './requests/request-log';

/** Tried in this order, so a format that is a special case of another comes first. */
export const FORMATS: Format[] = [claudeCode, codex, requestLog];

export function recogniseFormat(value: unknown): Format | undefined {
  return FORMATS.find((format) => format.recognises(value));
}
