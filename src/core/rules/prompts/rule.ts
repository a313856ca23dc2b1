import type { RuleInfo } from '../runner';
import type { Severity } from '../../model/finding';
import type { Load } from '../../prompts/clients/load';
import type { Edit, Located } from '../../prompts/document';
import { isWritten } from '../../prompts/json/tool-places';
import type { Prompt, Tool } from '../../prompts/pieces';
import type { Sizer } from '../../prompts/sizer';
import type { Survey } from '../../prompts/survey';

export interface DraftFix {
  title: string;
  edits: Edit[];
}

export interface Draft {
  at: Located;
  severity: Severity;
  title: string;
  message: string;
  remedy: string;
  tokens?: number;
  related?: (Located & { message: string })[];
  /** A function, where working them out takes long. */
  fixes?: DraftFix[] | (() => DraftFix[]);
}

/** Tools that a model is offered together. */
interface ToolSet {
  tools: Tool[];
  /** Those that are not deferred. */
  sent: Tool[];
  sizer: Sizer;
}

export interface RuleInput extends Survey {
  sizerFor(context: Load | Prompt): Sizer;
  allPrompts: Prompt[];
  toolSets: ToolSet[];
}

/** A judgement on prompt files. Many loads share a file, and the first finding at a place stands for all. */
export interface PromptRule extends RuleInfo {
  check(input: RuleInput): Draft[];
}

/** A measured server is mostly someone else's, and its user cannot mend it. */
export function severityOf(tool: Tool): Severity {
  return isWritten(tool) ? 'warning' : 'info';
}
