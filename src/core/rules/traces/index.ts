import { brokenRule } from './broken-rule';
import { buriedConstraint } from './buried-constraint';
import { cacheBreak } from './cache-break';
import { cacheInvalidMarkers } from './cache-invalid-markers';
import { cacheLateMarker } from './cache-late-marker';
import { cacheOff } from './cache-off';
import { cacheParallelWrites } from './cache-parallel-writes';
import { cacheTooShort } from './cache-too-short';
import { cacheVolatilePrefix } from './cache-volatile-prefix';
import { compactionNear } from './compaction-near';
import { delegableSearch } from './delegable-search';
import { disprovedClaim } from './disproved-claim';
import { disprovedReference } from './disproved-reference';
import { droppedConstraint } from './dropped-constraint';
import { droppedFailure } from './dropped-failure';
import { droppedTurns } from './dropped-turns';
import { duplicateContent } from './duplicate-content';
import { instructionClash } from './instruction-clash';
import { looseJson } from './loose-json';
import { noisyLog } from './noisy-log';
import { overlappingTools } from './overlapping-tools';
import { oversizedResult } from './oversized-result';
import { repeatedCall } from './repeated-call';
import { rereadAfterCompaction } from './reread-after-compaction';
import { staleFileCopy } from './stale-file-copy';
import { stalePlan } from './stale-plan';
import { summaryOfSummary } from './summary-of-summary';
import { tooManyTools } from './too-many-tools';
import { unknownTool } from './unknown-tool';
import { unusedRetrieval } from './unused-retrieval';
import { unusedSetup } from './unused-setup';
import { unusedTools } from './unused-tools';
import type { Rule } from './rule';

/** The first rule to claim a block counts its saving, so those with the more exact remedy come first. */
export const RULES: Rule[] = [
  brokenRule,
  droppedConstraint,
  droppedFailure,
  buriedConstraint,
  cacheBreak,
  cacheOff,
  cacheTooShort,
  cacheInvalidMarkers,
  cacheVolatilePrefix,
  cacheLateMarker,
  cacheParallelWrites,
  repeatedCall,
  staleFileCopy,
  duplicateContent,
  rereadAfterCompaction,
  noisyLog,
  looseJson,
  unusedRetrieval,
  oversizedResult,
  delegableSearch,
  unusedTools,
  unusedSetup,
  tooManyTools,
  overlappingTools,
  unknownTool,
  disprovedReference,
  disprovedClaim,
  instructionClash,
  summaryOfSummary,
  droppedTurns,
  stalePlan,
  compactionNear,
];
