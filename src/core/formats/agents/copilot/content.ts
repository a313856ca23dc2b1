import { asObject, asObjects, asString, asText, isObject, type JsonObject } from '../../../basics/json';

// Copilot Chat's own ways to write content, as parts of OpenAI's Chat shape.

const PART = { image: 0, text: 1, cacheMarker: 3 };

/** A rendered message. A cache marker is a part of its own, after the part that it marks. */
export function chatParts(content: unknown): JsonObject[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  const parts: JsonObject[] = [];
  for (const part of asObjects(content)) {
    const last = parts.at(-1);
    if (part.type === PART.text && part.text) parts.push({ type: 'text', text: part.text });
    else if (part.type === PART.image) parts.push({ type: 'image_url', image_url: part.imageUrl });
    else if (part.type === PART.cacheMarker && last) last.cache_control = { type: part.cacheType };
  }
  return parts;
}

/** A tool's result is text, or the tree of a prompt component, whose leaves hold the text. */
export function resultText(result: unknown): string {
  const textOf = ({ value }: JsonObject): string =>
    isObject(value) && value.node ? leafText(asObject(value.node)) : asText(value ?? '');
  return asObjects(asObject(result).content).map(textOf).join('\n');
}

function leafText(root: JsonObject): string {
  const pieces: string[] = [];
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    const text = asString(node.text);
    if (text && node.lineBreakBefore && pieces.at(-1)?.endsWith('\n') === false) pieces.push('\n');
    if (text) pieces.push(text);
    for (const child of asObjects(node.children).reverse()) stack.push(child);
  }
  return pieces.join('');
}
