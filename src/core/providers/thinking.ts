import { traitsOf } from './models';

/** Whether a model leaves out the thinking of earlier turns when the person writes again. From each provider's guide, as of 2027-01-02. */
export function dropsEarlierThinking(model: string, settings: Record<string, string>): boolean {
  const traits = traitsOf(model);
  if (traits.provider === 'google') return /^gemini-([12]|3(\.[0-4])?-)/.test(traits.name);
  if (traits.provider === 'openai') {
    const context = settings['reasoning.context'];
    return context === 'current_turn' || (context !== 'all_turns' && traits.gptVersion < 5.6);
  }
  const keepsFromVersion = traits.family === 'opus' ? 4.5 : 4.6;
  return (
    (traits.version ?? Infinity) < keepsFromVersion && !settings.context_management?.includes('"keep":"all"')
  );
}
