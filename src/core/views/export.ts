export const EXPORT_FORMATS = {
  html: { name: 'HTML', extension: 'html', holds: 'The inspector as one page that works offline' },
  markdown: { name: 'Markdown', extension: 'md', holds: 'Tables and findings, to paste into an issue' },
  json: { name: 'JSON', extension: 'json', holds: 'Every call, for scripts' },
} as const;

export interface ExportChoice {
  format: keyof typeof EXPORT_FORMATS;
  /** Without it, an export holds sizes and kinds, but none of the trace's text or paths. */
  hasText: boolean;
  /** The user has agreed that it replaces a file which is no earlier export. */
  mayReplace?: boolean;
}
