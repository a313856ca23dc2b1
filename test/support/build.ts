import { execFileSync } from 'node:child_process';

// Tests of the CLI and of the engine process run what ships.
export default function build() {
  execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });
}
