// Builds the extension and packs it as context-profiler.vsix.
import { statSync } from 'node:fs';
import { createVSIX } from '@vscode/vsce';
import './build.mjs';

const PACKAGE = 'context-profiler.vsix';
const MOST_BYTES = 6e6;

// The Marketplace shows only pictures that have a public address. GitHub Actions says where that is.
const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository, GITHUB_SHA: commit } = process.env;
const links =
  server && repository && commit
    ? {
        baseContentUrl: `${server}/${repository}/blob/${commit}`,
        baseImagesUrl: `${server}/${repository}/raw/${commit}`,
      }
    : { rewriteRelativeLinks: false };

await createVSIX({ packagePath: PACKAGE, dependencies: false, allowMissingRepository: true, ...links });
const { size } = statSync(PACKAGE);
if (size > MOST_BYTES) console.warn(`${PACKAGE} has ${size} bytes, over the limit of ${MOST_BYTES}.`);
