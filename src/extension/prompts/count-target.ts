import { basename } from 'node:path';
import type { PromptTargetOf } from '../counting/anthropic-count';
import type { EngineClient } from '../engine-client';
import type { PromptChecker } from './checker';

/** Counts the prompt under the cursor, and then has the lenses, the panel and the status bar drawn again. */
export function promptTargets(checker: PromptChecker, engine: EngineClient): PromptTargetOf {
  return async (document) => {
    const view = await checker.currentView(document);
    if (!view) return undefined;
    const file = document.fileName;
    const isOneOfMany = view.sizes.filter(({ share }) => share === null).length > 1;
    return {
      name: isOneOfMany
        ? `${view.current?.label} of ${basename(file)}`
        : `the context that holds ${basename(file)}`,
      count: (access, token) =>
        engine.request('countPrompt', { file, access }, token).finally(() => checker.schedule(0)),
    };
  };
}
