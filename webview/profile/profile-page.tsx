import '../app';
import '../inspector/inspector.css';
import '../inspector/tabs/tabs.css';
import './profile.css';
import { render, type JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Measure, ProfileItem, WorkspaceProfile } from '../../src/core/views/profile';
import type { ProfileView } from '../../src/core/views/profile-view';
import { headline, profileNotes, verdictOf } from '../../src/core/wording/profile';
import { plural } from '../../src/core/wording/quantities';
import type { ProfileState } from '../../src/protocol/profile';
import { Alert, Section } from '../parts/basics';
import { CostTree } from '../parts/cost-tree';
import { Breakdowns } from './breakdowns';
import { Ceiling } from './ceiling';
import { Changes } from './changes';
import { DayChart } from './day-chart';
import { PageContext, usePage, type ProfileHost, type ProfilePage } from './host';
import { RuleEvidence } from './rule-evidence';
import { RunList } from './run-list';
import { SetupTable } from './setup-table';
import { Progress, Toolbar } from './toolbar';

interface Choices {
  measure?: Measure;
  subject?: ProfileItem | null;
  /** The last request of a lens that was followed. */
  askedNumber?: number;
}

export function mountProfile(host: ProfileHost): void {
  render(<App host={host} />, document.body.appendChild(document.createElement('main')));
}

function App({ host }: { host: ProfileHost }): JSX.Element | null {
  const [state, setState] = useState<ProfileState>();
  const [choices, setChoices] = useState<Choices>({ ...host.saved });
  const choose = (part: Choices): void => {
    setChoices({ ...Object.assign(host.saved, part) });
    host.save();
  };
  // A hidden webview misses messages, so the page asks for the state whenever it is loaded.
  useLayoutEffect(() => {
    host.onState(setState);
    void host.request('state', {}).then(setState);
  }, []);
  const asked = state?.asked;
  useLayoutEffect(() => {
    if (asked && asked.number !== choices.askedNumber)
      choose({ subject: asked.subject, askedNumber: asked.number });
  }, [asked?.number]);
  if (!state) return null;
  const page: ProfilePage = {
    host,
    measure: choices.measure ?? (state.view?.profile.totals.costUsd === null ? 'tokens' : 'costUsd'),
    subject: choices.subject ?? null,
    select: (subject) => choose({ subject }),
    send: (name, params) => void host.request(name, params).catch(() => {}),
  };
  return (
    <PageContext.Provider value={page}>
      <div class="profile">
        <Toolbar
          choice={state.choice}
          hasRuns={Boolean(state.view?.profile.runCount)}
          onMeasure={(measure) => choose({ measure })}
        />
        <Progress state={state} />
        <Alert error={state.failure} />
        {state.view && <Body view={state.view} isDone={state.status === 'done'} />}
      </div>
    </PageContext.Provider>
  );
}

function Body({ view, isDone }: { view: ProfileView; isDone: boolean }): JSX.Element | null {
  const { measure, subject, select } = usePage();
  const { profile } = view;
  if (profile.runCount === 0) return isDone ? <NoRuns view={view} /> : null;
  return (
    <>
      <Verdict profile={profile} />
      <div class="profile-body">
        <div class="profile-pictures">
          <DayChart profile={profile} />
          <Section title="Where it went" aside="Each block's cost over all the calls that carried it">
            <CostTree
              tree={profile.tree}
              measure={measure}
              selected={subject && 'node' in subject ? subject.node : []}
              onSelect={(node) => select(node.length > 0 ? { node } : null)}
            />
          </Section>
        </div>
        <RunList profile={profile} />
        <div class="profile-tables">
          <SetupTable rows={profile.setup} />
          <Breakdowns profile={profile} />
          <RuleEvidence evidence={profile.rules} rules={view.rules} />
          <Ceiling ceilings={profile.ceiling} />
          <Notes view={view} />
        </div>
      </div>
    </>
  );
}

function Verdict({ profile }: { profile: WorkspaceProfile }): JSX.Element {
  const { measure } = usePage();
  return (
    <header>
      <h1>{headline(profile, measure)}</h1>
      <p>{verdictOf(profile, measure)}</p>
      <Changes profile={profile} />
    </header>
  );
}

function NoRuns({ view }: { view: ProfileView }): JSX.Element {
  return (
    <div class="prose">
      {view.searched.length === 0 ? (
        <p>No call was made in this period. Choose a longer one, or all projects.</p>
      ) : (
        <>
          <p>
            No run was found. Work here with a coding agent, choose all projects, or name the folder of your
            own agent's logs in the setting “Run Folders”. These folders were searched:
          </p>
          <ul class="muted">
            {view.searched.map((folder) => (
              <li key={folder}>{folder}</li>
            ))}
          </ul>
        </>
      )}
      <Notes view={view} />
    </div>
  );
}

function Notes({ view: { profile, unread } }: { view: ProfileView }): JSX.Element {
  return (
    <div class="muted footnote">
      {profileNotes(profile).map((note) => (
        <p key={note}>{note}</p>
      ))}
      {unread.length > 0 && (
        <details open={profile.runCount === 0}>
          <summary>{plural(unread.length, 'file')} could not be read</summary>
          {unread.map(({ file, message }) => (
            <p key={file}>{message}</p>
          ))}
        </details>
      )}
    </div>
  );
}
