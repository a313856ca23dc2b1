import type { LayerTokens } from '../model/layers';
import type { Basis } from '../model/tokens';

export const ANTHROPIC_URL = 'https://api.anthropic.com';

/** What a count from Anthropic needs. Whoever passes it on has the user's leave to send text. */
export interface AnthropicAccess {
  apiKey: string;
  baseUrl: string;
  /** Holds counts by the hash of their request, and never any text. */
  cacheFolder: string;
}

export interface CountResult {
  model: string;
  tokens: number;
  basis: Exclude<Basis, 'billed'>;
  /** Why a count that was asked of Anthropic is still an estimate, in whole or in part. */
  problem?: string;
  isKeyRefused?: boolean;
  /** Of a request that Anthropic counted. */
  sections?: { tools: number; system: number; messages: number };
  /** Of a prompt file's context that Anthropic counted. */
  layers?: LayerTokens;
}
