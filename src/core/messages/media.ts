import { sameInAll } from '../model/tokens';
import { digest } from '../tokens/digest';
import { pixelsOf } from '../tokens/images';
import type { Renderer } from './rendering/renderer';
import type { SentDraft } from './shape';

export interface Media {
  name: 'Image' | 'Document' | 'Audio' | 'Video';
  /** Base64, or a data URL. Empty where the content is elsewhere. */
  data: string;
  /** A URL or a file id. It may hold a credential, so it is never shown. */
  reference?: string;
  detail?: string;
}

/** A guess for media whose pixels or pages we cannot see: about what a screenshot costs. */
export const UNSEEN_MEDIA_TOKENS = 1500;

/** `%PDF` in base64. */
const PDF_START = 'JVBER';

export function mediaAt(name: Media['name'], url: string, detail?: string): Media {
  return url.startsWith('data:') ? { name, data: url, detail } : { name, data: '', reference: url, detail };
}

export function mediaDraft(
  { name, data, reference = '', detail = '' }: Media,
  renderer: Renderer,
): SentDraft {
  const base64 = data.startsWith('data:') ? data.slice(data.indexOf(',') + 1) : data;
  const pixels = name === 'Image' ? pixelsOf(base64) : null;
  const label = pixels ? `${name}, ${pixels.width} × ${pixels.height}` : name;
  const content = base64 ? `${base64.length} characters of base64` : 'not in the file';
  return {
    layer: 'retrieved',
    kind: 'media',
    label,
    text: `[${label}, ${content}, fingerprint ${digest([base64, reference, detail]).toString(36)}]`,
    size: pixels ? renderer.image(pixels, detail) : sameInAll(UNSEEN_MEDIA_TOKENS),
    isSizeUnknown: !pixels,
    pdf: base64.startsWith(PDF_START) ? { base64, rule: renderer.pdf } : undefined,
  };
}
