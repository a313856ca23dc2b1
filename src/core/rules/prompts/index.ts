import { brokenImport } from './broken-import';
import { buriedInstruction } from './buried-instruction';
import { conflictingInstructions } from './conflicting-instructions';
import { duplicateInstructions } from './duplicate-instructions';
import { ignoredScopeKey } from './ignored-scope-key';
import { invalidSkill } from './invalid-skill';
import { overBudget } from './over-budget';
import { overlappingTools } from './overlapping-tools';
import { questionBeforeDocuments } from './question-before-documents';
import type { PromptRule } from './rule';
import { staleReference } from './stale-reference';
import { tooManyTools } from './too-many-tools';
import { toolDescriptionCut } from './tool-description-cut';
import { truncatedInstructions } from './truncated-instructions';
import { unloadedInstructions } from './unloaded-instructions';
import { unstableSerialization } from './unstable-serialization';
import { unusedSchemaDefs } from './unused-schema-defs';
import { vagueTool } from './vague-tool';
import { volatilePrefix } from './volatile-prefix';

export const PROMPT_RULES: PromptRule[] = [
  volatilePrefix,
  unstableSerialization,
  buriedInstruction,
  questionBeforeDocuments,
  truncatedInstructions,
  unloadedInstructions,
  ignoredScopeKey,
  brokenImport,
  staleReference,
  invalidSkill,
  overBudget,
  conflictingInstructions,
  duplicateInstructions,
  tooManyTools,
  overlappingTools,
  vagueTool,
  toolDescriptionCut,
  unusedSchemaDefs,
];
