import type { CallRef } from '../src/core/model/finding';
import { nearestCall } from '../src/core/views/selection';
import type { ViewState } from '../src/protocol/view';
import type { Host } from './host';

/**
 * Shows a selected call at once, ahead of the editor's answer. Otherwise a second key press would
 * step from the same call as the first, and be lost.
 */
export function withOwnSelection(editor: Host): Host {
  let listener: ((state: ViewState) => void) | undefined;
  let latest: ViewState | undefined;
  let unanswered: CallRef | undefined;
  const show = (state: ViewState | undefined): void => {
    latest = state;
    if (state) listener?.(unanswered ? selecting(state, unanswered) : state);
  };
  const select = async (at: CallRef): Promise<void> => {
    unanswered = at;
    show(latest);
    try {
      await editor.request('selectCall', at);
    } finally {
      if (unanswered === at) unanswered = undefined;
      show(latest);
    }
  };
  editor.onState(show);
  return {
    ...editor,
    onState: (added) => void (listener = added),
    async request(name, params) {
      if (name === 'selectCall') return select(params as CallRef) as never;
      const answer = await editor.request(name, params);
      if (name === 'state') latest = answer as ViewState;
      return answer;
    },
  };
}

function selecting(state: ViewState, wanted: CallRef): ViewState {
  return state.status === 'ready' ? { ...state, at: nearestCall(state.trace, wanted) } : state;
}
