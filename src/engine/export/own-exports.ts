import { createHash } from 'node:crypto';
import { openBytes, withBytes } from '../read/file-bytes';

// Tells an export of ours from a file that somebody would miss.

export const PAGE_TITLE = '<title>Context Profiler report</title>';

/** A guess, well past where our pages have their title. */
const HEAD_BYTES = 1000;
const JSON_START = /^\{\s*"schemaVersion": ?1,\s*"format": ?"[\w-]+",\s*"totals":/;
const SEAL_LENGTH = sealOf('').length;
/** A report in Markdown is far smaller, so a larger file need not be read. */
const MOST_MARKDOWN_BYTES = 2 ** 26;

/** People add to a report in Markdown, or paste it into their notes. The seal shows that nobody has. */
export function sealed(markdown: string): string {
  return markdown + sealOf(markdown);
}

export function isOwnExport(file: string): Promise<boolean> {
  return withBytes(openBytes(file), async (content) => {
    if (content.isHeld) return false;
    const head = (await content.read(0, HEAD_BYTES)).toString();
    if (JSON_START.test(head) || (head.startsWith('<!doctype html>') && head.includes(PAGE_TITLE)))
      return true;
    if (content.sizeBytes > MOST_MARKDOWN_BYTES) return false;
    // Git changes the ends of lines on Windows.
    const text = (await content.read(0, content.sizeBytes)).toString().replaceAll('\r\n', '\n');
    return text === sealed(text.slice(0, -SEAL_LENGTH));
  }).catch(() => false);
}

function sealOf(markdown: string): string {
  return `\n<!-- Context Profiler export ${createHash('sha256').update(markdown).digest('hex').slice(0, 12)} -->\n`;
}
