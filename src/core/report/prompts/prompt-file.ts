import { CLIENT_NAMES } from '../../model/clients';
import { formatTokens, plural } from '../../wording/quantities';
import { JSON_FILE } from '../../views/prompt-files';
import type { PromptChoice, PromptFileView, SizedRange } from '../../views/prompts';
import { passagesOf, type Load } from '../../prompts/clients/load';
import { rangeOf, topOf, type Document, type Located } from '../../prompts/document';
import { placeOf } from '../../prompts/json/tool-places';
import { passagesIn, TOP_BRANCH, type Passage, type Prompt } from '../../prompts/pieces';
import { changingSlots, firstUntraced, PACE_WORDS, tokensBefore } from '../../prompts/prefix';
import { Sizer } from '../../prompts/sizer';
import { promptsHolding, shownContextOf } from '../../prompts/shown-context';
import { modelOf, type Survey } from '../../prompts/survey';
import { Catalogue } from '../../providers/catalogue';
import { inputRatesOf, shortPrefixNote } from './prompt-profile';
import { serverViews } from './prompt-servers';

type Marks = Pick<PromptFileView, 'tokens' | 'sizes' | 'prefixEnds' | 'servers'>;

/** Undefined where the file is no prompt. */
export async function buildPromptFileView(
  survey: Survey,
  document: Document,
  choice: PromptChoice,
): Promise<PromptFileView | undefined> {
  const shown = shownContextOf(survey, document, choice);
  if (!shown) return undefined;
  const sizer = await Sizer.exact(choice.model ?? modelOf(survey.workspace, shown));
  const hasTools = 'tools' in shown && shown.tools.length > 0;
  const marks =
    'client' in shown
      ? clientMarks(survey, shown, document, sizer)
      : promptMarks(promptsHolding(survey, document), document, sizer);
  const rates = inputRatesOf(new Catalogue(survey.workspace.settings.models), sizer.model);
  // How a provider renders a tool is not public.
  const basis = hasTools || marks.servers.length > 0 ? 'estimated' : sizer.basis;
  return { file: document.file, model: sizer.model, basis, rates, ...marks };
}

function sized(at: Located, label: string, tokens: number, share: number | null, note = ''): SizedRange {
  return { ...rangeOf(at), label, tokens, share, note };
}

function clientMarks(survey: Survey, load: Load, document: Document, sizer: Sizer): Marks {
  const servers = serverViews(survey, load, document, sizer);
  if (servers.length > 0) return { tokens: 0, sizes: [], prefixEnds: [], servers };
  const name = CLIENT_NAMES[load.client.id];
  const own = load.always.filter((part) => part.document === document);
  const part = [...own, ...load.onDemand].find((other) => other.document === document && !other.listing);
  const whole = {
    kind: 'instructions',
    document,
    path: document.file,
    scope: null,
    extent: 'whole',
  } as const;
  const passages = passagesOf({ ...(part ?? whole), cutAt: undefined });
  const tokens = sizer.pieces(passages);
  const startTokens = formatTokens(sizer.pieces(own.flatMap(passagesOf)), sizer.basis);
  let note = `${name} does not load it`;
  if (part?.cutAt !== undefined) note = `${name} loads only the first ${startTokens}`;
  else if (part && own.includes(part)) note = `${name} always loads it`;
  else if (part)
    note = `${name} loads it ${part.note}${own.length > 0 ? `, and ${startTokens} at start-up` : ''}`;
  const sections = sectionSizes(passages, tokens, sizer).map((section) =>
    part?.cutAt !== undefined && section.line > document.lineOf(part.cutAt)
      ? { ...section, note: `${name} never sees it` }
      : section,
  );
  return {
    tokens,
    sizes: [sized(topOf(document), 'This file', tokens, null, note), ...sections],
    prefixEnds: [],
    servers,
  };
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
    .map(({ at, title, tokens }) => sized(at, title, tokens, tokens / wholeTokens));
}

function promptMarks(prompts: Prompt[], document: Document, sizer: Sizer): Marks {
  const marks: Marks = { tokens: 0, sizes: [], prefixEnds: [], servers: [] };
  for (const prompt of prompts) {
    const isOwn = prompt.document === document;
    const passages = passagesIn(prompt.pieces).filter((passage) => passage.document === document);
    const tokens = isOwn ? tokensBefore(prompt, undefined, sizer) : sizer.pieces(passages);
    marks.prefixEnds.push(...prefixEndsOf(prompt, sizer).filter(({ file }) => file === document.file));
    if (tokens === 0 || (!isOwn && marks.tokens > 0)) continue;
    marks.tokens += tokens;
    const isRequest = JSON_FILE.test(document.file) && passages.length > 0;
    const at = isOwn ? document.at({ start: prompt.start, end: prompt.start }) : topOf(document);
    const toolTokens = sizer.tools(prompt.tools);
    marks.sizes = marks.sizes.concat(
      // A saved request is a trace too, and only that has its whole size, with the provider's framing.
      isRequest
        ? []
        : sized(at, prompt.name, tokens, null, isOwn ? noteOn(prompt) : `included in ${prompt.name}`),
      sectionSizes(passages, tokens, sizer),
      prompt.tools.map((tool) =>
        sized(
          placeOf(tool),
          tool.name,
          sizer.tool(tool),
          sizer.tool(tool) / toolTokens,
          tool.sent.defer_loading ? 'deferred' : '',
        ),
      ),
    );
  }
  return marks;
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

function noteOn({ pieces, tools }: Prompt): string {
  const notes = [
    tools.length > 0 && plural(tools.length, 'tool'),
    passagesIn(pieces).some(({ branch }) => branch !== TOP_BRANCH) && 'all branches',
    pieces.some(({ kind }) => kind === 'slot') && 'without its values',
  ];
  return notes.filter(Boolean).join(', ');
}
