/** Some agents put a run's id and duration ahead of its output, so that no two results are equal. */
const ENVELOPE = /^(?:Command|Chunk ID|Exit code|Wall time): [^]{0,4000}?\nOutput:\n/;

/** What the tool itself printed. */
export function outputOf(resultText: string): string {
  return resultText.slice(ENVELOPE.exec(resultText)?.[0].length ?? 0);
}

/** A hash of the output alone. Undefined where the result holds nothing else. */
export function outputHashOf(resultText: string): number | undefined {
  const start = ENVELOPE.exec(resultText)?.[0].length;
  if (start === undefined) return undefined;
  let hash = 0;
  for (let at = start; at < resultText.length; at++)
    hash = (Math.imul(hash ^ resultText.charCodeAt(at), 0x01000193) + 1) | 0;
  return hash;
}
