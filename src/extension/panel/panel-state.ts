import { runToFollow, type Run } from '../../core/views/run';

// What the side panel shows, as a state machine that knows nothing of the editor.

/** A trace, or the context that holds a prompt file. */
export interface PanelFile {
  file: string;
  isPrompt?: boolean;
}

/** The claims on the panel, strongest first. It is saved as it stands, so that a reload changes nothing. */
export interface PanelState {
  pinned?: PanelFile;
  /** In the active tab. */
  tab?: PanelFile;
  /** Picked from the list of runs or the file dialog. */
  chosen?: PanelFile;
  /** The workspace's newest run. */
  followed?: PanelFile;
  /** What the last tab showed. It stays only until there is a run. */
  leftOver?: PanelFile;
  /** The active tab's file, while the person has asked for something else over it. */
  overruledFile?: string;
}

export type PanelEvent =
  | { type: 'tabActivated'; file: string | undefined }
  | { type: 'tabOffered'; panelFile: PanelFile }
  | { type: 'tabLeft' }
  /** A command has opened the trace in a tab. Once that is closed, the newest run is followed. */
  | { type: 'opened'; file: string }
  | { type: 'chosen'; file: string; activeFile: string | undefined }
  | { type: 'followAsked'; runs: Run[]; activeFile: string | undefined }
  /** `isStudied`: the person is looking at an earlier call of what is shown. */
  | { type: 'runsListed'; runs: Run[]; earlierRuns: Run[]; isStudied: boolean }
  | { type: 'pinned' }
  | { type: 'unpinned' };

export function shownIn({ pinned, tab, chosen, followed, leftOver }: PanelState): PanelFile | undefined {
  return pinned ?? tab ?? chosen ?? followed ?? leftOver;
}

/** Whether a run that begins now would take the panel. */
export function isFollowing({ pinned, tab, chosen }: PanelState): boolean {
  return !pinned && !tab && !chosen;
}

export function nextState(state: PanelState, event: PanelEvent): PanelState {
  switch (event.type) {
    case 'tabActivated':
      return event.file === state.overruledFile ? state : { ...state, overruledFile: undefined };
    case 'tabOffered':
      return state.overruledFile === undefined ? { ...state, tab: event.panelFile } : state;
    case 'tabLeft':
      return { ...state, tab: undefined, leftOver: state.tab ?? state.leftOver };
    case 'opened':
      return { tab: { file: event.file }, followed: state.followed };
    case 'chosen': {
      const chosen = { file: event.file };
      const pinned = state.pinned && chosen;
      return { pinned, chosen, followed: state.followed, overruledFile: event.activeFile };
    }
    case 'followAsked':
      return { followed: panelFileOf(event.runs[0]), overruledFile: event.activeFile };
    case 'runsListed':
      return { ...state, followed: nextFollowed(state, event) };
    case 'pinned':
      return { ...state, pinned: shownIn(state) };
    case 'unpinned':
      return { ...state, pinned: undefined };
  }
}

/** A saved state, without the files that have gone since. */
export function restored(saved: PanelState, exists: (file: string) => boolean): PanelState {
  const kept = (panelFile: PanelFile | undefined): PanelFile | undefined =>
    panelFile && exists(panelFile.file) ? panelFile : undefined;
  const { pinned, tab, chosen, followed, overruledFile } = saved;
  return {
    pinned: kept(pinned),
    tab: kept(tab),
    chosen: kept(chosen),
    followed: kept(followed),
    overruledFile,
  };
}

function nextFollowed(
  state: PanelState,
  { runs, earlierRuns, isStudied }: Extract<PanelEvent, { type: 'runsListed' }>,
): PanelFile | undefined {
  const followedFile = state.followed?.file;
  const studied = isStudied && shownIn(state)?.file === followedFile;
  const held = studied ? runs.find(({ file }) => file === followedFile) : undefined;
  return panelFileOf(held ?? runToFollow(runs, followedFile, earlierRuns));
}

function panelFileOf(run: Run | undefined): PanelFile | undefined {
  return run && { file: run.file };
}
