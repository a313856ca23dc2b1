import { analyze } from '../../analysis/analyze';
import { comparable } from '../../analysis/instructions/reader';
import { sum } from '../../basics/sums';
import type { Finding } from '../../model/finding';
import { InputError } from '../../basics/input-error';
import { DEFAULT_SETTINGS, type ModelOverride, type Settings } from '../../model/settings';
import type { TraceView } from '../../views/call';
import type { Profile } from '../profile';
import { pack, unpack, type PackedTrace } from './packed-trace';
import { Redactor } from './redactor';
import type { Analysis } from '../../analysis/facts';
import { figuresOf } from './allowed';

/** A page must fit in one string, with room for its escapes. */
const MOST_TEXT_BYTES = 150e6;

/** All that an export is made from. Whatever is derived from it can hold no text that it lacks. */
export interface Snapshot {
  trace: PackedTrace;
  findings: Finding[];
  settings: Pick<Settings, 'models' | 'position'> & Partial<Pick<Settings, 'instructions'>>;
}

/** What an exported page holds. */
export interface PageData {
  snapshot: Snapshot;
  view: TraceView;
  /** By block id, where the block itself has none. */
  texts: (string | null)[];
}

export function takeSnapshot({ analysis, findings }: Profile, hasText: boolean): Snapshot {
  const trace = pack(analysis.trace);
  const settingsUnder = (nameOf: (model: string) => string): Snapshot['settings'] => ({
    models: Object.fromEntries(ownFigures(analysis).map(([model, figures]) => [nameOf(model), figures])),
    position: figuresOf(analysis.settings.position),
  });
  if (hasText) {
    // Nobody chose to share the titles of a file's other runs.
    const settings = { ...settingsUnder((model) => model), instructions: choicesIn(analysis) };
    return { trace: { ...trace, runs: undefined }, findings, settings };
  }
  const redactor = new Redactor();
  return {
    trace: redactor.trace(trace),
    findings: findings.map((finding) => redactor.finding(finding)),
    settings: settingsUnder((model) => redactor.model(model)),
  };
}

/** The tracked and dismissed texts that this run holds anyway. The others quote other runs. */
function choicesIn({ trace, settings: { instructions } }: Profile['analysis']): Settings['instructions'] {
  const isHeld = (choice: string): boolean => {
    // A rule under a lead-in is quoted with it.
    const wanted = comparable(choice).split(': ');
    return trace.blocks.some(
      ({ text }) => text !== undefined && wanted.every((part) => comparable(text).includes(part)),
    );
  };
  return { track: instructions.track.filter(isHeld), dismiss: instructions.dismiss.filter(isHeld) };
}

/** The user's prices for the models that the run called, which its costs show anyway, and for no others. */
function ownFigures({ trace, catalogue }: Analysis): [string, ModelOverride][] {
  const calls = trace.threads.flatMap((thread) => thread.calls);
  const models = calls.flatMap(({ model, charges = [] }) => [
    model,
    ...charges.flatMap((own) => own.model ?? []),
  ]);
  return [...new Set(models)]
    .map((model): [string, ModelOverride] => [model, figuresOf(catalogue.overrideOf(model))])
    .filter(([, figures]) => Object.keys(figures).length > 0);
}

/** The text of every block, for a page that lets people read and search them. */
export async function readAllTexts(profile: Profile): Promise<PageData['texts']> {
  const { blocks, file } = profile.analysis.trace;
  if (sum(blocks.map(({ bytes }) => bytes)) > MOST_TEXT_BYTES) {
    throw new InputError(
      `${file}: its text is over the limit of ${MOST_TEXT_BYTES / 1e6} MB for one page. Export it without the text.`,
    );
  }
  const texts = await profile.textsOf(blocks.filter(({ text }) => text === undefined));
  return blocks.map((block) => texts.get(block) ?? null);
}

/** Analyses the snapshot again, so that an export answers the same queries by the same code as the editor. */
export function restore({ trace, findings, settings }: Snapshot, texts: PageData['texts'] = []): Profile {
  return {
    analysis: analyze(unpack(trace), { ...DEFAULT_SETTINGS, ...settings }),
    findings,
    textsOf: async (blocks) =>
      new Map(
        blocks.flatMap((block) => {
          const text = block.text ?? texts[block.id];
          return typeof text === 'string' ? [[block, text]] : [];
        }),
      ),
  };
}
