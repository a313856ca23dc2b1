import { join } from 'node:path';
import { installed, newestVersionOf } from '../../support/npm-cache';
import { AGENTS } from './agents';

/** The pinned version, or with `AGENT_VERSIONS=latest` the newest. */
const versionOf = ({ name, version }) =>
  process.env.AGENT_VERSIONS === 'latest' ? newestVersionOf(name) : version;

export function programOf({ package: source, program }) {
  return program ?? join(installed(source.name, versionOf(source)), source.program);
}

/** Before any test, so that no two install the same agent at once. */
export default function installAll() {
  for (const agent of AGENTS) console.log(programOf(agent));
}
