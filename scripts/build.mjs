// Bundles the programs and pages into dist/. --debug adds source maps, and --watch also builds again on every change.
import { cp, rm } from 'node:fs/promises';
import { build, context } from 'esbuild';
import { writeNotices } from './notices.mjs';

const isWatching = process.argv.includes('--watch');
const isDebugging = isWatching || process.argv.includes('--debug');
const common = {
  bundle: true,
  minify: !isDebugging,
  sourcemap: isDebugging,
  outdir: 'dist',
  logLevel: 'warning',
  metafile: true,
  // Escaping the tokenizers' vocabularies would make them a third larger.
  charset: 'utf8',
};
// jsonc-parser's UMD build loads its parts in a way that no bundler can follow.
const node = { ...common, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };

/** Otherwise each module requires the editor's API for itself and copies all its names, which slows activation. */
const oneVsCodeImport = {
  name: 'one-vscode-import',
  setup(builder) {
    builder.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'api' ? { path, external: true } : { path, namespace: 'api' },
    );
    builder.onLoad({ filter: /^vscode$/, namespace: 'api' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

const programs = [
  {
    // The CLI and the engine share chunks, and a dynamic import costs nothing until it is needed.
    ...node,
    entryPoints: {
      cli: 'src/cli/main.ts',
      engine: 'src/engine/main.ts',
      prompts: 'src/engine/prompts/main.ts',
    },
    format: 'esm',
    splitting: true,
    // In one folder, so that the estimator's tables are beside whichever chunk reads them.
    chunkNames: 'chunk-[hash]',
    outExtension: { '.js': '.mjs' },
    banner: {
      js: "#!/usr/bin/env node\nimport{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
  },
  {
    ...node,
    entryPoints: { extension: 'src/extension/extension.ts' },
    format: 'cjs',
    plugins: [oneVsCodeImport],
  },
  {
    ...common,
    entryPoints: {
      panel: 'webview/panel/main.tsx',
      inspector: 'webview/inspector/main.tsx',
      export: 'webview/export/main.tsx',
    },
    outdir: 'dist/webview',
    // The Chromium of VS Code 1.99, the oldest editor that can install the extension.
    target: 'chrome132',
    tsconfig: 'webview/tsconfig.json',
    loader: { '.ttf': 'file' },
    assetNames: '[name]',
  },
];

await rm('dist', { recursive: true, force: true });
await cp('src/core/tokens/estimator.bin', 'dist/estimator.bin');
if (isWatching) await Promise.all(programs.map(async (options) => (await context(options)).watch()));
else writeNotices(await Promise.all(programs.map((options) => build(options))));
