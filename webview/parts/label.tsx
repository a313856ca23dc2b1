import type { JSX } from 'preact';
import { FILE_NAME_AT_END } from '../../src/core/basics/file-name';

/** One line that gives way to its neighbours. If it ends in a path, the folders are cut and the file's name stays. */
export function Label({ text }: { text: string }): JSX.Element {
  const at = text.search(FILE_NAME_AT_END);
  if (at < 0) return <span class="label">{text}</span>;
  return (
    <span class="label path-label">
      <span>{text.slice(0, at)}</span>
      <span>{text.slice(at)}</span>
    </span>
  );
}
