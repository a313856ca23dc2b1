import type { JSX } from 'preact';
import type { ProfileItem } from '../../src/core/views/profile';
import { LinkButton } from '../parts/links';
import { usePage } from './host';

/** Lists the runs behind something. An export does not hold them, so there it is plain text. */
export function ItemLink({ subject, text }: { subject: ProfileItem; text: string }): JSX.Element {
  const { host, select } = usePage();
  return (
    <span title={text}>
      {host.isEditor ? <LinkButton onClick={() => select(subject)}>{text}</LinkButton> : text}
    </span>
  );
}
