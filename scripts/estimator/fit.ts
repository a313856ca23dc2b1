// Usage: npx tsx scripts/estimator/fit.ts <scratch>
// Fits src/core/tokens/estimator.bin to the texts under <scratch>/fit. The same texts give the same file.
// It takes about two minutes, and installs the reference counter under <scratch>, so that it never ships.
import { writeFileSync } from 'node:fs';
import { loadReference } from './counters';
import { labelPieces } from './label';
import { fitTables } from './pack';
import { seededRandom } from './random';
import { readSources } from './texts';

const scratch = process.argv[2];
if (!scratch) throw new Error('Name the scratch folder that holds the texts.');

const pieces = labelPieces(readSources(scratch, 'fit'), loadReference(scratch), seededRandom(1));
console.log(`Labelled ${pieces.length} distinct pieces.`);
writeFileSync(
  new URL('../../src/core/tokens/estimator.bin', import.meta.url),
  fitTables(pieces, seededRandom(2)),
);
