import { tokensIn } from '../../basics/sums';
import { formatTokens, plural } from '../../wording/quantities';
import { JSON_FILE } from '../../views/prompt-files';
import type { PromptChoice, PromptFileView, SizedRange } from '../../views/prompts';
import { passagesOf, type Load } from '../../prompts/clients/load';
import { promptItems } from '../../prompts/context';
import { batchesOf, sizeOf, type Counts, type Size } from '../../prompts/counts';
import { rangeOf, topOf, type Document, type Located } from '../../prompts/document';
import { placeOf } from '../../prompts/json/tool-places';
import { passagesIn, TOP_BRANCH, type Passage, type Prompt } from '../../prompts/pieces';
import { changingSlots, firstUntraced, PACE_WORDS, tokensBefore } from '../../prompts/prefix';
import { Sizer } from '../../prompts/sizer';
import { promptsHolding, shownContextOf } from '../../prompts/shown-context';
import { modelOf, type Survey } from '../../prompts/survey';
import type { Workspace } from '../../prompts/workspace';
import { Catalogue } from '../../providers/catalogue';
import { committedFileTokens, committedPromptTokens } from './committed-sizes';
import { fileItems, wholePartOf } from './file-items';
import { inputRatesOf, placeWords, shortPrefixNote } from './prompt-profile';
import { serverViews } from './prompt-servers';

type Marks = Pick<PromptFileView, 'current' | 'sizes' | 'prefixEnds' | 'servers'>;

/** One file, and what it is sized with. */
interface FileToSize {
  survey: Survey;
  document: Document;
  sizer: Sizer;
  counts: Counts;
  committed: Workspace | undefined;
}

/** Undefined where the file is no prompt. `committed` holds the files of the last commit. */
export async function buildPromptFileView(
  survey: Survey,
  document: Document,
  choice: PromptChoice,
  committed?: Workspace,
): Promise<PromptFileView | undefined> {
  const shown = shownContextOf(survey, document, choice);
  if (!shown) return undefined;
  const { workspace } = survey;
  const sizer = await Sizer.exact(choice.model ?? modelOf(workspace, shown));
  const toSize = { survey, document, sizer, counts: workspace.counts, committed };
  const marks = 'client' in shown ? clientMarks(toSize, shown) : await promptMarks(toSize, shown);
  const rates = inputRatesOf(new Catalogue(workspace.settingsOf(document).models), sizer.model);
  return { file: document.file, model: sizer.model, rates, ...marks };
}

function sized(at: Located, label: string, size: Size, share: number | null, note = ''): SizedRange {
  return { label, share, note, ...size, ...rangeOf(at) };
}

function clientMarks({ survey, document, sizer, counts, committed }: FileToSize, load: Load): Marks {
  const servers = serverViews(survey, load, document, sizer);
  if (servers.length > 0) return { sizes: [], prefixEnds: [], servers };
  const items = fileItems(load, document, sizer);
  const part = wholePartOf(load, document);
  const importCount = batchesOf(items.filter(({ at }) => at.document !== document)).length;
  const note = [
    importCount > 0 ? `with ${plural(importCount, 'import')}` : [],
    loadingNote(load, document, sizer),
  ];
  const before = committed && committedFileTokens(committed, load, document, sizer);
  const current = {
    ...sized(topOf(document), 'This file', sizeOf(items, sizer, counts), null, note.flat().join(' · ')),
    changeTokens: before === undefined ? undefined : tokensIn(items) - before,
  };
  const cutLine = part.cutAt === undefined ? Infinity : document.lineOf(part.cutAt);
  const sections = sectionSizes(passagesOf({ ...part, cutAt: undefined }), tokensIn(items), sizer).map(
    (section) =>
      section.line > cutLine ? { ...section, note: `${load.clientName} never sees it` } : section,
  );
  return { current, sizes: [current, ...sections], prefixEnds: [], servers };
}

function loadingNote(load: Load, document: Document, sizer: Sizer): string {
  const name = load.clientName;
  const part = wholePartOf(load, document);
  const own = load.always.filter((other) => other.document === document);
  const startTokens = formatTokens(sizer.pieces(own.flatMap(passagesOf)), sizer.basis);
  if (part.cutAt !== undefined) return `${name} loads only the first ${startTokens}`;
  if (own.includes(part)) return `${name} always loads it`;
  if (!load.onDemand.includes(part)) return `${name} does not load it`;
  return `${name} loads it ${part.note}${own.length > 0 ? `, and ${startTokens} at start-up` : ''}`;
}

/** Each heading with all that is under it. */
function sectionSizes(passages: Passage[], wholeTokens: number, sizer: Sizer): SizedRange[] {
  const sections: { at: Located; title: string; level: number; tokens: number }[] = [];
  let open: typeof sections = [];
  for (const passage of passages) {
    const { heading, document } = passage;
    if (heading) {
      const section = { ...heading, at: document.lineAt(heading.start), tokens: 0 };
      open = [...open.filter(({ level }) => level < heading.level), section];
      sections.push(section);
    }
    for (const section of open) section.tokens += sizer.passage(passage);
  }
  // A title over the whole file would only repeat the file's own figure.
  return sections
    .filter(({ tokens }) => tokens < wholeTokens)
    .map(({ at, title, tokens }) => sized(at, title, { tokens, basis: sizer.basis }, tokens / wholeTokens));
}

async function promptMarks(toSize: FileToSize, shown: Prompt): Promise<Marks> {
  const { survey, document, sizer, committed } = toSize;
  // A file that others include is shown in one of them.
  const prompts = survey.prompts.has(document) ? promptsHolding(survey, document) : [shown];
  const before = committed && (await committedPromptTokens(committed, document, prompts, sizer));
  const marks: Marks = { sizes: [], prefixEnds: [], servers: [] };
  for (const prompt of prompts) {
    marks.prefixEnds.push(...prefixEndsOf(prompt, sizer).filter(({ file }) => file === document.file));
    const passages = passagesIn(prompt.pieces).filter((passage) => passage.document === document);
    const whole = wholeSize(toSize, prompt, before?.get(prompt));
    // A saved request is a trace too, and only that has its whole size, with the provider's framing.
    const isRequest = JSON_FILE.test(document.file) && passages.length > 0;
    if (whole.tokens === 0) continue;
    if (prompt === shown && !isRequest) marks.current = whole;
    const parts = [...sectionSizes(passages, sizer.pieces(passages), sizer), ...toolSizes(prompt, sizer)];
    for (const size of isRequest ? parts : [whole, ...parts]) marks.sizes.push(size);
  }
  return marks;
}

function wholeSize(
  { document, sizer, counts }: FileToSize,
  prompt: Prompt,
  tokensAtCommit: number | undefined,
): SizedRange {
  const items = promptItems(prompt, sizer);
  if (prompt.document !== document) {
    const own = items.filter(({ at }) => at.document === document);
    return sized(
      topOf(document),
      prompt.name,
      sizeOf(own, sizer, counts),
      null,
      `included in ${prompt.name}`,
    );
  }
  return {
    ...sized(
      { ...prompt, end: prompt.start },
      prompt.name,
      sizeOf(items, sizer, counts),
      null,
      noteOn(prompt),
    ),
    changeTokens: tokensAtCommit === undefined ? undefined : tokensIn(items) - tokensAtCommit,
  };
}

function toolSizes({ tools }: Prompt, sizer: Sizer): SizedRange[] {
  const wholeTokens = sizer.tools(tools);
  return tools.map((tool) => {
    const size: Size = { tokens: sizer.tool(tool), basis: 'estimated' };
    return sized(
      placeOf(tool),
      tool.name,
      size,
      size.tokens / wholeTokens,
      tool.sent.defer_loading ? 'deferred' : '',
    );
  });
}

function prefixEndsOf(prompt: Prompt, sizer: Sizer): Marks['prefixEnds'] {
  const [slot] = changingSlots(prompt);
  const untraced = firstUntraced(prompt);
  const stableTokens = tokensBefore(prompt, untraced ?? slot, sizer);
  const size = `${formatTokens(stableTokens, sizer.basis)} tokens`;
  const ends: Marks['prefixEnds'] = [];
  if (untraced) {
    const note =
      'What this gives could not be traced. If it changes between requests, the cache can reuse only what comes before it.';
    ends.push({ ...rangeOf(untraced), label: `unknown from here · after ${size}`, note });
  }
  if (slot) {
    const label = untraced ? 'cached prefix ends here at the latest' : `stable prefix ends here · ${size}`;
    const note = `${slot.isProven ? 'This' : 'Going by its name, this'} value changes ${PACE_WORDS[slot.pace]}, so the cache can reuse only what comes before it.`;
    ends.push({
      ...rangeOf(slot),
      label,
      note: note + (untraced ? '' : shortPrefixNote(stableTokens, sizer.model)),
    });
  }
  return ends;
}

function noteOn(prompt: Prompt): string {
  const { pieces, tools, document } = prompt;
  const untraced = firstUntraced(prompt);
  const notes = [
    tools.length > 0 && plural(tools.length, 'tool'),
    passagesIn(pieces).some(({ branch }) => branch !== TOP_BRANCH) && 'all branches',
    pieces.some(({ kind }) => kind === 'slot') && 'without its values',
    untraced && `unknown from ${placeWords(untraced, document)}`,
  ];
  return notes.filter(Boolean).join(', ');
}
