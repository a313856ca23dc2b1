// Builds the extension and packs it as context-profiler.vsix.
import { createVSIX } from '@vscode/vsce';
import './build.mjs';

// Everything is bundled, and the README's pictures travel inside the package.
await createVSIX({
  packagePath: 'context-profiler.vsix',
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
