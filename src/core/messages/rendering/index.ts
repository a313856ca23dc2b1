import { traitsOf } from '../../providers/models';
import { claudeRenderer } from './claude';
import { geminiRenderer } from './gemini';
import { openAiRenderer } from './openai';
import type { Renderer } from './renderer';

export type ShapeId = 'anthropic' | 'openai-chat' | 'openai-responses' | 'gemini';

const renderers: Record<ShapeId, Map<string, Renderer>> = {
  anthropic: new Map(),
  'openai-chat': new Map(),
  'openai-responses': new Map(),
  gemini: new Map(),
};

/** The model's provider frames a request. The shape decides only where the model is unknown. */
export function rendererOf(shape: ShapeId, model = ''): Renderer {
  let renderer = renderers[shape].get(model);
  if (!renderer) renderers[shape].set(model, (renderer = createRenderer(shape, model)));
  return renderer;
}

function createRenderer(shape: ShapeId, model: string): Renderer {
  const provider = traitsOf(model).provider ?? shape;
  if (provider === 'anthropic') return claudeRenderer(model);
  return provider === 'google' || provider === 'gemini'
    ? geminiRenderer(model)
    : openAiRenderer(model, shape === 'openai-responses');
}
