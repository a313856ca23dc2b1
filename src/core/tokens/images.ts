import { imageSize } from 'image-size';
import type { TokenCounts } from '../model/tokens';
import type { OpenAiImageRule } from '../providers/openai-framing';

export interface Pixels {
  width: number;
  height: number;
}

/** A guess at what reaches the frame header of a JPEG behind its metadata. Past it, the image's size is unknown. */
const HEAD_CHARS = 128 * 1024;
/** Anthropic's vision page, as of 2027-01-02, which also gives the limits in `claudeImageTokens`. */
const CLAUDE_PATCH_PIXELS = 28;

/** Google's SDKs write base64 in its URL-safe alphabet. */
export function bytesOf(base64: string): Uint8Array {
  const binary = atob(base64.replaceAll('-', '+').replaceAll('_', '/'));
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** Null where the data is no image that we can read. */
export function pixelsOf(base64: string): Pixels | null {
  try {
    const { width, height } = imageSize(bytesOf(base64.slice(0, HEAD_CHARS)));
    return width > 0 && height > 0 ? { width, height } : null;
  } catch {
    return null;
  }
}

/** Anthropic shrinks an image to the largest size within both limits. */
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

function shrunk({ width, height }: Pixels, factor: number): Pixels {
  const scale = Math.min(1, factor);
  return { width: Math.max(1, Math.floor(width * scale)), height: Math.max(1, Math.floor(height * scale)) };
}

/** OpenAI's 512-pixel tiles, after fitting 2,048 pixels and then a short side of 768 (its guide to vision). */
function openAiTiles(pixels: Pixels): number {
  const fitted = shrunk(pixels, 2048 / Math.max(pixels.width, pixels.height));
  const { width, height } = shrunk(fitted, 768 / Math.min(fitted.width, fitted.height));
  return Math.ceil(width / 512) * Math.ceil(height / 512);
}

/** OpenAI's 32-pixel patches. A larger image shrinks until whole patches fit the limit. */
function openAiPatches({ width, height }: Pixels, mostPatches: number): number {
  const patches = Math.ceil(width / 32) * Math.ceil(height / 32);
  if (patches <= mostPatches) return patches;
  const across = Math.sqrt((mostPatches * width) / height);
  const down = mostPatches / across;
  const fit = Math.min(Math.max(1, Math.floor(across)) / across, Math.max(1, Math.floor(down)) / down);
  return Math.min(mostPatches, Math.ceil(across * fit - 1e-9) * Math.ceil(down * fit - 1e-9));
}

export function openAiImageTokens(pixels: Pixels, detail: string, rule: OpenAiImageRule): number {
  if ('tileTokens' in rule)
    return rule.baseTokens + (detail === 'low' ? 0 : rule.tileTokens * openAiTiles(pixels));
  const isOriginal =
    detail === 'original' || (rule.isOriginalByDefault === true && detail !== 'high' && detail !== 'low');
  const mostPatches = (isOriginal && rule.mostOriginalPatches) || rule.mostPatches;
  // Rounding first keeps 1.2 times 300 from coming out above 360.
  return Math.ceil(Math.round(100 * rule.patchTokens * openAiPatches(pixels, mostPatches)) / 100);
}

/**
 * Before Gemini 2.5, a large image was shown whole and then in crops. 384 and 768 are from others' summaries of
 * Google's docs, and the rest counts as a guess.
 */
export function geminiTiles({ width, height }: Pixels): number {
  if (Math.max(width, height) <= 384) return 1;
  const cropPixels = Math.max(256, Math.min(768, Math.floor(Math.min(width, height) / 1.5)));
  return 1 + Math.ceil(width / cropPixels) * Math.ceil(height / cropPixels);
}
