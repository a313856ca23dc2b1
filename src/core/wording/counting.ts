import type { CountResult } from '../views/counting';
import { formatWholeTokens } from './quantities';

export function describeCount(name: string, { tokens, basis, model, sections, layers }: CountResult): string {
  const parts = Object.entries(sections ?? layers ?? {}).map(
    ([part, size]) => `${part} ${formatWholeTokens(size, basis)}`,
  );
  const total = `${formatWholeTokens(tokens, basis)} tokens in ${name}, ${basis} for ${model}`;
  return parts.length > 1 ? `${total}: ${parts.join(', ')}.` : `${total}.`;
}
