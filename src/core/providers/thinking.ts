import { gptVersion, traitsOf } from './models';

/** From each provider's guide to reasoning, as of 2027-01-02. */
export function dropsEarlierThinking(model: string, settings: Record<string, string>): boolean {
  const traits = traitsOf(model);
  if (traits.provider === 'google') return /^gemini-([12]|3(\.[0-4])?-)/.test(traits.name);
  if (traits.provider === 'openai') {
    const context = settings['reasoning.context'];
    return context === 'current_turn' || (context !== 'all_turns' && gptVersion(model) < 5.6);
  }
  return traits.dropsEarlierThinking && !settings.context_management?.includes('"keep":"all"');
}
