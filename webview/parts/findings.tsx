import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { formatUsd } from '../../src/core/wording/quantities';
import { REMEDY_NAMES, type CallRef, type Finding } from '../../src/core/model/finding';
import type { Problem } from '../../src/core/model/trace';
import { Icon } from '../controls';
import { useSend } from '../host';
import { Section } from './basics';
import { lighting } from './highlight';
import { CopyLink, LinkButton, SourceLink } from './links';
import { RunAdvice } from './advice';

interface Manner {
  isExpanded?: boolean;
  onBlock?: (blockId: number, at?: CallRef) => void;
}

/**
 * In the panel a finding is a row that opens, and takes the editor to its line, and the heading says that costs are
 * estimates. The inspector has room to show all of it.
 */
export function FindingList({ findings, ...manner }: { findings: Finding[] } & Manner): JSX.Element {
  if (findings.length === 0) return <p class="muted">No fault was found in this run.</p>;
  return (
    <ul class="rows findings">
      {findings.map((finding) => (
        <FindingItem
          key={`${finding.rule} ${finding.file} ${finding.line} ${finding.title}`}
          finding={finding}
          {...manner}
        />
      ))}
    </ul>
  );
}

function FindingItem({ finding, isExpanded = false, onBlock }: { finding: Finding } & Manner): JSX.Element {
  const send = useSend();
  const [isOpen, setIsOpen] = useState(isExpanded);
  const { severity, title, message, remedyKind, costUsd, at, restatement, file, line } = finding;
  const blockId = finding.blockIds?.[0] ?? null;
  // A rule's restatement holds its words.
  const source = { file, line, blockId, quote: restatement };
  const showCall = (): void => at && send('selectCall', at);
  const toggle = (): void => {
    setIsOpen(!isOpen);
    if (isOpen || isExpanded) return;
    showCall();
    send('openSource', source);
  };
  return (
    <li class="finding" data-rule={finding.rule} {...lighting(blockId)}>
      <button type="button" class="row" aria-expanded={isOpen} onClick={toggle}>
        <span class="severity" data-severity={severity} role="img" aria-label={severity}>
          <Icon name={severity} />
        </span>
        <span class="wrapping label">{title}</span>
        {typeof costUsd === 'number' && costUsd > 0 && (
          <span class="figure">{formatUsd(costUsd, isExpanded ? 'estimated' : undefined)}</span>
        )}
      </button>
      {isOpen && (
        <div class="finding-body">
          <p>{message}</p>
          <p class="muted" title={remedyKind && `Kind of remedy: ${REMEDY_NAMES[remedyKind]}`}>
            <RunAdvice advice={finding} />
          </p>
          <div class="actions">
            {restatement && <CopyLink text={restatement}>Copy a restatement</CopyLink>}
            {at && <LinkButton onClick={showCall}>Call {at.call + 1}</LinkButton>}
            {onBlock && blockId !== null && (
              <LinkButton onClick={() => onBlock(blockId, at)}>Show its block</LinkButton>
            )}
            <SourceLink place={source} />
          </div>
        </div>
      )}
    </li>
  );
}

export function Problems({ problems }: { problems: Problem[] }): JSX.Element | null {
  if (problems.length === 0) return null;
  return (
    <Section title={problems.every(({ isNote }) => isNote) ? 'Notes on the file' : 'Not read'}>
      <ul class="rows">
        {problems.map((problem, index) => (
          <li key={index} class="note">
            <SourceLink place={problem} />: {problem.message}
          </li>
        ))}
      </ul>
    </Section>
  );
}
