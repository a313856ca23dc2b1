import { InputError } from '../../src/core/basics/input-error';
import { restore, type PageData } from '../../src/core/report/export/snapshot';
import { answer } from '../../src/core/report/queries';
import { nearestCall } from '../../src/core/views/selection';
import type { Handlers } from '../../src/protocol/rpc';
import type { HostApi, ReadyState, ViewState } from '../../src/protocol/view';
import type { Host } from '../host';

/** An export has no engine, so the page analyses the snapshot inside it and answers the views itself. */
export function hostOfPage(json: string): Host {
  const { snapshot, view: trace, texts } = JSON.parse(json) as PageData;
  const profile = restore(snapshot, texts);
  let state: ReadyState = {
    status: 'ready',
    trace,
    revision: 0,
    at: nearestCall(trace),
    isLive: false,
  };
  let listener: ((state: ViewState) => void) | undefined;
  const change = (part: Partial<ReadyState>): void => listener?.((state = { ...state, ...part }));
  const handlers: Partial<Handlers<HostApi>> = {
    state: () => state,
    query: ({ name, params }) => answer(profile, name, params as never),
    selectCall: (at) => change({ at: nearestCall(trace, at) }),
    selectTab: ({ tab, offeredPolicy }) => change({ tab, offeredPolicy }),
    copy: ({ text }) => navigator.clipboard.writeText(text),
  };
  return {
    isEditor: false,
    lacksText: texts.length === 0,
    async request(name, params) {
      const handle = handlers[name] as ((params: unknown) => never) | undefined;
      if (!handle) throw new InputError('Only the editor can do this.');
      return handle(params);
    },
    onState: (added) => void (listener = added),
    saved: {},
    save() {},
  };
}
