import '@vscode/codicons/dist/codicon.css';
import './styles/base.css';
import './styles/layers.css';
import './styles/parts.css';
import './styles/window.css';
import { render, type ComponentType, type JSX } from 'preact';
import { HostContext, TraceContext, useViewState, type Host } from './host';
import { keepFocusIn } from './keep-focus';
import { Empty, Failed, Loading } from './parts/states';

function App({ Page }: { Page: ComponentType }): JSX.Element | null {
  const state = useViewState();
  switch (state?.status) {
    case undefined:
      return null;
    case 'empty':
      return <Empty />;
    case 'loading':
      return <Loading fileName={state.fileName} share={state.share} />;
    case 'failed':
      return <Failed message={state.message} />;
    case 'ready':
      // The key drops every answer about the last trace, so that none shows under a new title.
      return (
        <TraceContext.Provider value={state}>
          <Page key={`${state.trace.runs?.shown} ${state.trace.file}`} />
        </TraceContext.Provider>
      );
  }
}

/** Shows `Page` once a trace is ready, and until then what is going on. */
export function mount(host: Host, Page: ComponentType): void {
  const root = document.body.appendChild(document.createElement('main'));
  keepFocusIn(root);
  render(
    <HostContext.Provider value={host}>
      <App Page={Page} />
    </HostContext.Provider>,
    root,
  );
}
