import { AGENTS } from './agents';
import { installed, versionOf } from './install';

/** Before any test, so that no two install the same agent at once. */
export default function installAll() {
  for (const { package: source } of AGENTS) {
    const version = versionOf(source);
    installed(source.name, version);
    console.log(`${source.name} ${version}`);
  }
}
