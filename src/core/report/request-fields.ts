import type { Policy } from '../model/policy';
import { traitsOf } from '../providers/models';
import { contextManagementOf } from '../views/replay';

/** What a request to the model's provider can say of a policy, by each provider's API reference. Null for nothing. */
export function requestFieldsOf(policy: Policy, model: string): object | null {
  const { provider } = traitsOf(model);
  const fields =
    provider === 'anthropic' ? anthropicFields(policy) : provider === 'openai' ? openAiFields(policy) : {};
  const stated = Object.entries(fields).filter(([, value]) => value);
  return stated.length > 0 ? Object.fromEntries(stated) : null;
}

function anthropicFields(policy: Policy): object {
  return {
    cache_control: policy.cacheTtl && { type: 'ephemeral', ttl: policy.cacheTtl },
    context_management: contextManagementOf(policy),
  };
}

/** The values of the older field, which models before GPT-5.6 take. */
const RETENTIONS = ['in_memory', '24h'];

function openAiFields({ cacheTtl, compact }: Policy): object {
  const isRetention = RETENTIONS.includes(cacheTtl ?? '');
  return {
    prompt_cache_retention: isRetention && cacheTtl,
    prompt_cache_options: !isRetention && cacheTtl && { ttl: cacheTtl },
    context_management: compact && [{ type: 'compaction', compact_threshold: compact.triggerTokens }],
  };
}
