import type { JSX } from 'preact';
import { formatTokens } from '../../src/core/wording/quantities';
import type { BlockView } from '../../src/core/views/call';
import { useSend } from '../host';
import { Swatch } from './basics';
import { lighting, useLitBlock } from './highlight';
import { Label } from './label';
import { sourceOf } from './links';

interface BlockButtonProps {
  block: BlockView;
  hasSwatch?: boolean;
  /** False where a heading has the ≈ for all rows. */
  marksBasis?: boolean;
  onBlock: OnBlock | undefined;
}

export function BlockButton({ block, hasSwatch, marksBasis = true, onBlock }: BlockButtonProps): JSX.Element {
  const send = useSend();
  const { id, layer, label, tokens, basis, line } = block;
  const isLit = useLitBlock() === id;
  return (
    <li>
      <button
        type="button"
        class={`row block-row ${isLit ? 'lit' : ''}`}
        title={onBlock ? label : `${label}\nOpen line ${line}`}
        onClick={() => (onBlock ? onBlock(block) : send('openSource', sourceOf(block)))}
        {...lighting(id)}
      >
        {hasSwatch && <Swatch layer={layer} />}
        <Label text={label} />
        <span class="figure">{formatTokens(tokens, marksBasis ? basis : undefined)}</span>
        {!hasSwatch && <span class="figure share" />}
      </button>
    </li>
  );
}

/** What a click on a block does. By default it opens the block's source. */
export type OnBlock = (block: BlockView) => void;
