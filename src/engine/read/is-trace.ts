import { recogniseFormat } from '../../core/formats';
import { DEFAULT_SETTINGS } from '../../core/model/settings';
import { findInHead } from './file-head';
import { OpenTrace } from './open-trace';

/** The head of a file tells, except of a browser's capture: most of those hold no call to a model. */
export async function isTrace(file: string): Promise<boolean> {
  const format = recogniseFormat(await findInHead(file, recogniseFormat));
  if (format?.id !== 'har') return format !== undefined;
  return new OpenTrace(file).profile(DEFAULT_SETTINGS).then(
    () => true,
    () => false,
  );
}
