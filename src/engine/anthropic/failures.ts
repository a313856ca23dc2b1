import type * as Sdk from '@anthropic-ai/sdk';
import { asObject, asString } from '../../core/basics/json';
import type { AnthropicAccess, CountResult } from '../../core/views/counting';
import { preview } from '../../core/wording/quantities';

/** Anthropic gave no count. The message is for the user. */
export class CountFailure extends Error {
  constructor(
    message: string,
    readonly isKeyRefused = false,
  ) {
    super(message);
  }
}

/** The count, or else the estimate with the reason. */
export async function orEstimate(
  estimate: CountResult,
  count: () => Promise<CountResult>,
): Promise<CountResult> {
  try {
    return await count();
  } catch (error) {
    if (!(error instanceof CountFailure)) throw error;
    return {
      ...estimate,
      problem: `${error.message} The estimate is kept.`,
      isKeyRefused: error.isKeyRefused,
    };
  }
}

/** By then the SDK has tried again twice, where that can help. */
export function failureOf(
  error: unknown,
  sdk: typeof Sdk,
  access: AnthropicAccess,
  model: string,
): CountFailure {
  if (error instanceof sdk.APIUserAbortError) return new CountFailure('The count was cancelled.');
  if (error instanceof sdk.APIConnectionTimeoutError)
    return new CountFailure('Anthropic did not answer in time.');
  if (error instanceof sdk.APIConnectionError)
    return new CountFailure('Anthropic could not be reached. Check the connection and the base URL.');
  // Other errors may quote the key.
  if (!(error instanceof sdk.APIError))
    return new CountFailure('The count could not be made. Check the API key and the base URL.');
  const said = asString(asObject(asObject(error.error).error).message).replaceAll(access.apiKey, '[key]');
  return new CountFailure(wordsFor(Number(error.status), preview(said, 300), model), error.status === 401);
}

function wordsFor(status: number, said: string, model: string): string {
  if (status === 401) return 'Anthropic refused the API key.';
  if (status === 404) return `Anthropic does not know the model "${model}", or the base URL is wrong.`;
  if (status === 413) return 'The request is larger than the 32 MB that Anthropic counts.';
  if (status === 429) return "Anthropic's rate limit for counting was reached. Try again in a minute.";
  if (status === 529) return 'Anthropic is overloaded. Try again in a minute.';
  if (status >= 500) return `Anthropic failed with status ${status}. Try again later.`;
  return `Anthropic rejected the request with status ${status}${said ? `: "${said}"` : ''}.`;
}
