import type { JSX } from 'preact';
import { caveatOf } from '../../src/core/wording/instructions';
import { mount } from '../app';
import { connectToEditor } from '../editor-host';
import { useQuery, useTrace } from '../host';
import { Alert, Section } from '../parts/basics';
import { BestChange } from '../parts/best-change';
import { Budget } from '../parts/budget';
import { FindingList, Problems } from '../parts/findings';
import { WindowInOrder } from '../parts/window-strip';
import { Header } from './header';
import './panel.css';
import { PromptPanel } from './prompt-panel';
import { Scrubber } from './scrubber';

function Panel(): JSX.Element {
  const { trace, at } = useTrace();
  const { value: call, error } = useQuery('call', { at });
  // The scrubber stands above all that changes height, so that it stays under the pointer.
  return (
    <>
      <Header call={call} />
      <BestChange />
      <Alert error={error} />
      <Scrubber />
      {call && <Budget call={call} />}
      {call && <WindowInOrder call={call} />}
      <Section title="Findings" aside={trace.findings.some(({ costUsd }) => costUsd) && 'estimated cost'}>
        <FindingList findings={trace.findings} />
      </Section>
      <Problems problems={trace.problems} />
      <p class="muted small">≈ marks an estimate. {caveatOf(trace.findings, Boolean(call?.pins.length))}</p>
    </>
  );
}

function Page(): JSX.Element {
  const { prompt } = useTrace().trace;
  return prompt ? <PromptPanel prompt={prompt} /> : <Panel />;
}

mount(connectToEditor(), Page);
