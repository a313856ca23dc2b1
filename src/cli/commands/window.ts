import type { Command } from 'commander';
import { formatTokens } from '../../core/wording/quantities';
import { LAYER_WORDS } from '../../core/model/layers';
import { plainText } from '../../core/basics/plain-text';
import type { WindowReport } from '../../core/views/report';
import type { BlockView } from '../../core/views/call';
import { blockViewsOf } from '../../core/report/queries/block-view';
import { factsAt } from '../../core/report/queries/call-view';
import type { Profile } from '../../core/report/profile';
import { colors } from '../colors';
import { findCall, loadProfile, loadPromptInstead, pathOrNewest, runOption } from '../load';
import { boldLines, fit, LAYER_MARKS, printJson, printLines, showPath, warnOfGaps } from '../terminal';

/** Where the columns of figures end. */
const LABEL_COLUMN = 39;

interface Options {
  call?: string;
  run?: number;
  text?: boolean;
  json?: boolean;
}

export function addWindowCommand(program: Command): void {
  program
    .command('window')
    .description('list the blocks that one call sent, in order')
    .argument('[path]', "a trace, or a prompt file (default: this folder's newest agent run)")
    .option('--call <id>', "a call's id, or its number in the main thread (default: the last)")
    .option('--text', "print each block's whole text")
    .addOption(runOption())
    .option('--json', 'print JSON, with the text')
    .action(runWindow);
}

async function runWindow(given: string | undefined, options: Options): Promise<void> {
  const path = await pathOrNewest(given);
  const profile = await loadProfile(path, options.run).catch((error: unknown) =>
    loadPromptInstead(path, error),
  );
  const { facts } = factsAt(profile.analysis, findCall(profile.analysis, options.call));
  warnOfGaps(profile.analysis, 'unread');
  const views = blockViewsOf(facts);
  const texts = options.json || options.text ? await textsOf(profile, views) : [];
  if (options.json) return printJson(windowReport(views, texts));
  const title = `Call ${facts.index + 1} (${facts.call.id}): ${formatTokens(facts.inputTokens, facts.basis)} tokens ${facts.basis}`;
  const rows = views.flatMap((view, index) =>
    options.text ? [row(view), plainText(texts[index] ?? ''), ''] : row(view),
  );
  printLines([...boldLines(title), colors.dim(' offset   tokens  layer          line  block'), ...rows]);
}

async function textsOf(profile: Profile, views: BlockView[]): Promise<string[]> {
  const blocks = views.map(({ id }) => (id === null ? undefined : profile.analysis.trace.blocks[id]));
  const texts = await profile.textsOf(blocks.filter((block) => block !== undefined));
  return blocks.map((block) => (block && texts.get(block)) ?? '');
}

function windowReport(views: BlockView[], texts: string[]): WindowReport {
  return {
    blocks: views.map(({ layer, label, tokens, basis, tokenOffset, file, line }, index) => ({
      layer,
      label,
      tokens,
      basis,
      tokenOffset,
      file: showPath(file),
      line,
      text: texts[index] ?? '',
    })),
  };
}

function row({ tokenOffset, tokens, basis, layer, line, label }: BlockView): string {
  const layerName = LAYER_MARKS[layer].paint(LAYER_WORDS[layer].name.padEnd(12));
  const sizes = `${formatTokens(tokenOffset).padStart(7)}  ${formatTokens(tokens, basis).padStart(7)}`;
  return `${sizes}  ${layerName} ${String(line).padStart(6)}  ${fit(label, LABEL_COLUMN)}`;
}
