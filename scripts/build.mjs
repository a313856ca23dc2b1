// Bundles the programs and pages into dist/. --debug adds source maps, and --watch also builds again on every change.
import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { build, context } from 'esbuild';
import { writeCodeCache } from './code-cache.mjs';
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

/** Libraries of 100 KB or more that few runs need, by the name of the file that each is bundled into. */
const LARGE_LIBRARIES = {
  'lib-o200k': 'gpt-tokenizer/encoding/o200k_base',
  'lib-cl100k': 'gpt-tokenizer/encoding/cl100k_base',
  'lib-pdf': 'unpdf',
  'lib-anthropic': '@anthropic-ai/sdk',
  'lib-mcp': './src/engine/prompts/mcp-sdk',
  'lib-toml': '@decimalturn/toml-patch',
};

const largeLibrariesApart = {
  name: 'large-libraries-apart',
  setup(builder) {
    for (const [file, library] of Object.entries(LARGE_LIBRARIES)) {
      // A module of our own is imported by its neighbours.
      const imported = library.replace(/^\.\/.*\//, './');
      builder.onResolve({ filter: new RegExp(`^${imported}$`) }, () => ({
        path: `./${file}.js`,
        external: true,
      }));
    }
  },
};

/** ASCII loads with no decoding, which saves a tenth of a small run. esbuild escapes all but regular expressions. */
const asciiOnly = {
  name: 'ascii-only',
  setup(builder) {
    builder.initialOptions.charset = 'ascii';
    builder.onEnd(async ({ errors }) => {
      if (errors.length > 0) return;
      const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
      const code = await readFile('dist/programs.js', 'utf8');
      await writeFile('dist/programs.js', code.replace(/[\x80-\uffff]/g, escape));
    });
  },
};

const commonJs = {
  ...node,
  format: 'cjs',
  // `import()` becomes `require`, since starting Node's loader of ES modules would slow every run.
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': '__fileUrl' },
  banner: { js: "const __fileUrl=require('node:url').pathToFileURL(__filename).href;" },
};

const starterOf = (program) => ({
  ...node,
  stdin: { contents: `import { launch } from './src/launch/launch'; launch('${program}');`, resolveDir: '.' },
  format: 'cjs',
  outdir: undefined,
  outfile: `dist/${program}.js`,
  banner: { js: '#!/usr/bin/env node' },
});

const programs = [
  {
    ...commonJs,
    entryPoints: ['src/launch/programs.ts'],
    plugins: [largeLibrariesApart, asciiOnly],
    // `launch` calls this function. Adding it there would copy the whole text at each start.
    banner: { js: `(function (module, require, __filename) {${commonJs.banner.js}` },
    footer: { js: '})' },
  },
  { ...commonJs, entryPoints: LARGE_LIBRARIES },
  ...['cli', 'engine', 'prompts', 'profile', 'profile-reader'].map(starterOf),
  // It is copied out of the package, so it needs no other file.
  { ...commonJs, entryPoints: { restate: 'src/restate/main.ts' } },
  // Users import it into their own programs.
  { ...node, format: 'cjs', entryPoints: { fetch: 'src/fetch/index.ts' } },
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
      profile: 'webview/profile/main.tsx',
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
await cp('src/fetch/api.d.ts', 'dist/fetch.d.ts');
if (isWatching) await Promise.all(programs.map(async (options) => (await context(options)).watch()));
else {
  writeNotices(await Promise.all(programs.map((options) => build(options))));
  await writeCodeCache(node);
}
