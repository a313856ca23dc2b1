import type { CacheDiff } from '../../core/views/cache';
import { roomWords } from '../../core/wording/compaction';
import { formatShare, formatTokens, preview, quote } from '../../core/wording/quantities';
import { LAYER_WORDS } from '../../core/model/layers';
import { plainText } from '../../core/basics/plain-text';
import type { CallView, LayerView } from '../../core/views/call';
import { colors } from '../colors';
import { columns, heading, LAYER_MARKS, wrap } from '../terminal';
import { breakLines, cacheRowLines } from './cache';

const BAR_COLUMNS = 20;
const ROW_COLUMNS = 56;

export function budgetLines(call: CallView): string[] {
  const { inputTokens, windowTokens, compactedTo } = call;
  const fill = windowTokens
    ? `of ${formatTokens(windowTokens)} (${formatShare(inputTokens / windowTokens)})`
    : 'of an unknown window';
  const size = `${formatTokens(inputTokens, call.basis)} ${fill}`;
  const since = compactedTo?.tokens
    ? `to ${formatTokens(compactedTo.tokens, 'estimated')} of messages`
    : 'to an unknown size';
  const room = roomWords(call);
  return [
    ...heading(
      `BUDGET · call ${call.at.call + 1} of ${call.callCount} · ${call.model || 'unknown model'} · ${size}`,
    ),
    ...(compactedTo ? wrap(`The window has since been compacted, ${since}.`, '  ').map(colors.yellow) : []),
    ...(room ? wrap(room.full, '  ') : []),
    ...call.layers.map((layer) => layerRow(layer, inputTokens)),
  ];
}

function layerRow({ layer, tokens, basis, largest }: LayerView, inputTokens: number): string {
  const { letter, paint } = LAYER_MARKS[layer];
  const share = tokens / inputTokens;
  const bar = ('█'.repeat(Math.round(share * BAR_COLUMNS)) || '▏').padEnd(BAR_COLUMNS);
  const figures = `${formatTokens(tokens, basis).padStart(7)} ${formatShare(share).padStart(4)}`;
  const [top] = largest;
  const room = columns() - ROW_COLUMNS;
  const example = top && room > 10 ? colors.dim(plainText(preview(top.label, room))) : '';
  return `  ${paint(letter)} ${LAYER_WORDS[layer].name.padEnd(13)}${paint(bar)} ${figures}  ${example}`.trimEnd();
}

export function windowLines(call: CallView, diff: CacheDiff | null): string[] {
  const width = columns() - 4;
  const tokensAt = Array.from({ length: width }, (_, column) => ((column + 0.5) / width) * call.inputTokens);
  const columnOf = (tokenOffset: number): number =>
    Math.min(width - 1, Math.floor((tokenOffset / call.inputTokens) * width));
  const order = tokensAt.map((tokens) => {
    const layer =
      call.segments.findLast((segment) => segment.tokenOffset <= tokens)?.layers[0]?.layer ?? 'unrecorded';
    return LAYER_MARKS[layer].paint(LAYER_MARKS[layer].letter);
  });
  const { middle } = call;
  const middleRow: string[] = tokensAt.map((tokens) =>
    middle && tokens >= middle.startTokens && tokens <= middle.endTokens ? '·' : ' ',
  );
  for (const pin of call.pins) middleRow[columnOf(pin.tokenOffset)] = colors.yellow('▲');
  return [
    ...heading(`WINDOW, IN ORDER · ${call.regime.name} (${call.regime.words})`),
    `  ${order.join('')}`,
    ...(middle ? [`  ${middleRow.join('')}`.trimEnd()] : []),
    ...cacheRowLines(call, tokensAt, columnOf),
    ...call.pins.flatMap((pin) =>
      wrap(`▲ ${quote(pin.quote, 100)} ${formatTokens(pin.tokensFromEnd, 'estimated')} from the end`, '  '),
    ),
    ...breakLines(call, diff),
  ];
}
