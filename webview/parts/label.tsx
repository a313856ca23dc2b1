import type { JSX } from 'preact';

/** A file's name at the end of a path. A longer one would leave no room for the rest. */
const FILE_NAME = /[\\/][^\\/\s]{1,40}$/;

/** One line that gives way to its neighbours. If it ends in a path, the folders are cut and the file's name stays. */
export function Label({ text }: { text: string }): JSX.Element {
  const at = text.search(FILE_NAME);
  if (at < 0) return <span class="label">{text}</span>;
  return (
    <span class="label path-label">
      <span>{text.slice(0, at)}</span>
      <span>{text.slice(at)}</span>
    </span>
  );
}
