import { basename } from 'node:path';
import { windowOf } from '../../src/core/analysis/window';
import { DEFAULT_SETTINGS } from '../../src/core/model/settings';
import { buildReport } from '../../src/core/report/report';
import { OpenTrace } from '../../src/engine/read/open-trace';
import { traceFile } from './files';

export const profileFile = (file, settings = {}) =>
  new OpenTrace(file).profile({ ...DEFAULT_SETTINGS, ...settings });

/** Takes records, or a file's text. */
export const profileOf = (content, { sideFiles = {}, settings = {} } = {}) =>
  profileFile(traceFile(content, sideFiles), settings);

export const reportFrom = ({ analysis, findings }) =>
  buildReport(analysis, findings, (file) => basename(file));

export const reportOf = async (content, options = {}) => reportFrom(await profileOf(content, options));

/** A call's window as `{ layer, label, tokens, text }`. By default, the main thread's last call. */
export async function windowAt(profile, call = -1, thread = 0) {
  const window = windowOf(profile.analysis.threads[thread].calls.at(call));
  const texts = await profile.textsOf(window.flatMap(({ carried }) => carried?.block ?? []));
  return window.map(({ carried, layer, tokens }) => ({
    layer,
    tokens,
    label: carried?.block.label,
    text: carried ? texts.get(carried.block) : '',
  }));
}
