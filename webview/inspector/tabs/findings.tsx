import type { JSX } from 'preact';
import { caveatOf } from '../../../src/core/wording/instructions';
import { outputUseWords } from '../../../src/core/wording/output-use';
import { useQuery, useTrace } from '../../host';
import { Section } from '../../parts/basics';
import { FindingList, Problems } from '../../parts/findings';
import { useShowBlock } from '../selection';

export function FindingsTab(): JSX.Element {
  const { findings, notApplicable, problems } = useTrace().trace;
  const caveat = caveatOf(findings);
  const outputUse = useQuery('outputUse', {}).value;
  return (
    <div class="prose">
      <FindingList findings={findings} isExpanded onBlock={useShowBlock()} />
      {outputUse && <p class="muted footnote">{outputUseWords(outputUse)}</p>}
      {caveat && <p class="muted footnote">{caveat}</p>}
      {notApplicable.length > 0 && (
        <Section title="Not checked">
          <ul class="rows muted">
            {notApplicable.map(({ rule, reason }) => (
              <li key={rule} class="note">
                {rule}: {reason}
              </li>
            ))}
          </ul>
        </Section>
      )}
      <Problems problems={problems} />
    </div>
  );
}
