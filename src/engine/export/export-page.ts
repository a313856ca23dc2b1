import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { escapeControls } from '../../core/basics/plain-text';
import { remember } from '../../core/basics/remember';
import type { PageData } from '../../core/report/export/snapshot';
import type { ProfileView } from '../../core/views/profile-view';
import { PAGE_TITLE } from './own-exports';

/** Its policy lets it run its one script, and reach nothing outside itself. */
export async function renderPage(
  contents: PageData | ProfileView,
  showPath: (file: string) => string,
  kind: 'contents' | 'profile' = 'contents',
): Promise<string> {
  const asset = (name: string, encoding: 'utf8' | 'base64'): Promise<string> =>
    readFile(new URL(`webview/${name}`, import.meta.url), encoding);
  const script = await asset('export.js', 'utf8');
  const font = `url(data:font/ttf;base64,${await asset('codicon.ttf', 'base64')})`;
  const style = (await asset('export.css', 'utf8')).replace(/url\([^)]*codicon\.ttf[^)]*\)/, font);
  const hash = createHash('sha256').update(script).digest('base64');
  const shown = new Map<string, string>();
  const relocate = (key: string, value: unknown): unknown =>
    key === 'file' && typeof value === 'string' ? remember(shown, value, () => showPath(value)) : value;
  const data = escapeControls(JSON.stringify(contents, relocate)).replaceAll('<', '\\u003c');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; font-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
${PAGE_TITLE}
<style>${style}</style>
</head>
<body>
<noscript>This report needs JavaScript. It loads nothing from the network.</noscript>
<script type="application/json" id="${kind}">${data}</script>
<script>${script}</script>
</body>
</html>
`;
}
