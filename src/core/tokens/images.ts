import { imageSize } from 'image-size';
import type { TokenCounts } from '../model/tokens';

export interface Pixels {
  width: number;
  height: number;
}

/** Enough to reach the frame header of a JPEG behind its metadata. */
const HEAD_CHARS = 128 * 1024;
const CLAUDE_PATCH_PIXELS = 28;

/** Null where the data is no image that we can read. */
export function pixelsOf(base64: string): Pixels | null {
  try {
    const head = atob(base64.slice(0, HEAD_CHARS));
    const bytes = new Uint8Array(head.length).map((_, index) => head.charCodeAt(index));
    const { width, height } = imageSize(bytes);
    return width > 0 && height > 0 ? { width, height } : null;
  } catch {
    return null;
  }
}

/** Anthropic shrinks an image to the largest size within both limits (its vision page, 2027-01-02). */
function claudeTokens({ width, height }: Pixels, maxEdgePixels: number, maxTokens: number): number {
  const ratio = Math.min(width, height) / Math.max(width, height);
  for (let edge = Math.min(Math.max(width, height), maxEdgePixels); ; edge--) {
    const shortEdge = Math.max(1, Math.round(edge * ratio));
    const tokens = Math.ceil(edge / CLAUDE_PATCH_PIXELS) * Math.ceil(shortEdge / CLAUDE_PATCH_PIXELS);
    if (tokens <= maxTokens) return tokens;
  }
}

export function claudeImageTokens(pixels: Pixels): TokenCounts {
  const claudeOld = claudeTokens(pixels, 1568, 1568);
  return { claudeOld, claudeNew: claudeTokens(pixels, 2576, 4784), o200k: claudeOld };
}
