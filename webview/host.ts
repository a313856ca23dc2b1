import { createContext } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { QueryName, QueryParams, QueryResult } from '../src/core/views/queries';
import { messageOf, type ParamsOf, type ResultOf } from '../src/protocol/rpc';
import type { HostApi, ReadyState, ViewState } from '../src/protocol/view';

/** Whatever answers the views: the editor, or the data inside an exported page. */
export interface Host {
  /** False in an export, where there is no source to open. */
  isEditor: boolean;
  /** True in an export that was made without the trace's text. */
  lacksText?: boolean;
  request<Name extends keyof HostApi>(
    name: Name,
    params: ParamsOf<HostApi[Name]>,
  ): Promise<ResultOf<HostApi[Name]>>;
  onState(listener: (state: ViewState) => void): void;
  /** What survives a reload. */
  saved: Record<string, unknown>;
  save(): void;
}

export const HostContext = createContext<Host>(undefined as never);
export const TraceContext = createContext<ReadyState>(undefined as never);

export function useHost(): Host {
  return useContext(HostContext);
}

export function useTrace(): ReadyState {
  return useContext(TraceContext);
}

/** For requests whose outcome the host shows by itself. */
export function useSend(): <Name extends keyof HostApi>(name: Name, params: ParamsOf<HostApi[Name]>) => void {
  const host = useHost();
  return (name, params) => void host.request(name, params).catch(() => {});
}

/** A hidden webview misses messages, so a page asks for the state whenever it is loaded. */
export function useViewState(): ViewState | undefined {
  const host = useHost();
  const [state, setState] = useState<ViewState>();
  useLayoutEffect(() => {
    host.onState(setState);
    host
      .request('state', {})
      .then(setState, (error: unknown) => setState({ status: 'failed', message: messageOf(error) }));
  }, [host]);
  return state;
}

export function ask<Name extends QueryName>(
  host: Host,
  name: Name,
  params: QueryParams<Name>,
): Promise<QueryResult<Name>> {
  return host.request('query', { name, params }) as Promise<QueryResult<Name>>;
}

export interface Answer<Result> {
  /** The latest answer. It stays while the next is on its way, so that pictures do not flicker. */
  value?: Result;
  error?: string;
  /** The answer is to an earlier question, or there is none yet. */
  isBehind?: boolean;
}

/** Asks again when the parameters or the trace change. Only one request is under way, so scrubbing builds no queue. */
export function useQuery<Name extends QueryName>(
  name: Name,
  params: QueryParams<Name> | null,
): Answer<QueryResult<Name>> {
  const host = useHost();
  const { revision } = useTrace();
  const [answer, setAnswer] = useState<Answer<QueryResult<Name>> & { key?: string }>({});
  const isAsking = useRef(false);
  const key = params === null ? undefined : JSON.stringify([revision, params]);
  // A plain effect would wait for the next frame before it asks.
  useLayoutEffect(() => {
    if (params === null || key === answer.key || isAsking.current) return;
    isAsking.current = true;
    const settle = (next: Answer<QueryResult<Name>>): void => {
      isAsking.current = false;
      setAnswer({ ...next, key });
    };
    ask(host, name, params).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ error: messageOf(error) }),
    );
  }, [key, answer]);
  return key === undefined ? {} : { ...answer, isBehind: key !== answer.key };
}

/** State that comes back after the view is hidden or the window is reloaded. */
export function useSavedState<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const host = useHost();
  const [value, setValue] = useState((host.saved[name] as Value | undefined) ?? initial);
  const update = (next: Value): void => {
    host.saved[name] = next;
    host.save();
    setValue(next);
  };
  return [value, update];
}

/** Saved state that names blocks or calls, and so holds for only one of a file's runs. */
export function useRunState<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const run = useTrace().trace.runs?.shown ?? 1;
  return useSavedState(run === 1 ? name : `${name} ${run}`, initial);
}
