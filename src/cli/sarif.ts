import { version } from '../../package.json';
import type { Fix, PromptFinding, TextRange } from '../core/views/prompts';
import type { LintResult } from '../engine/prompts';

const LEVELS = { error: 'error', warning: 'warning', info: 'note' };

/** SARIF 2.1.0, which code scanning services read. */
export function sarifOf({ findings, problems, rules }: LintResult): object {
  const described = rules.map(({ id, name }) => ({
    id,
    shortDescription: { text: name },
    help: { text: `See “${id}” in docs/prompts.md, which comes with Context Profiler.` },
  }));
  const notifications = problems.map(({ file, message }) => ({
    level: 'warning',
    message: messageOf(`${file}: ${message}`),
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'ctxprof', version, rules: described } },
        columnKind: 'utf16CodeUnits',
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        results: findings.map(resultOf),
      },
    ],
  };
}

function resultOf(finding: PromptFinding): object {
  return {
    ruleId: finding.rule,
    level: LEVELS[finding.severity],
    message: messageOf(`${finding.message} ${finding.remedy}`),
    locations: [locationOf(finding)],
    relatedLocations: finding.related.map((place, id) => ({
      id,
      ...locationOf(place),
      message: messageOf(place.message),
    })),
    fixes: finding.fixes.map(fixOf),
  };
}

/** In SARIF, square brackets make a link, and braces a placeholder. */
function messageOf(text: string): object {
  return { text: text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}

function fixOf({ title, edits }: Fix): object {
  const artifactChanges = [...new Set(edits.map(({ file }) => file))].map((file) => ({
    artifactLocation: artifactOf(file),
    replacements: edits
      .filter((edit) => edit.file === file)
      .map((edit) => ({ deletedRegion: regionOf(edit), insertedContent: { text: edit.text } })),
  }));
  return { description: messageOf(title), artifactChanges };
}

function locationOf(range: TextRange): object {
  return { physicalLocation: { artifactLocation: artifactOf(range.file), region: regionOf(range) } };
}

function artifactOf(file: string): object {
  return { uri: file.split('/').map(encodeURIComponent).join('/') };
}

function regionOf({ line, column, endLine, endColumn }: TextRange): object {
  return { startLine: line, startColumn: column, endLine, endColumn };
}
