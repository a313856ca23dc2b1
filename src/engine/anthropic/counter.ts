import { once } from 'node:events';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Anthropic } from '@anthropic-ai/sdk';
import { asObject, asObjects, asString, asStrings, type JsonObject } from '../../core/basics/json';
import type { AnthropicAccess } from '../../core/views/counting';
import { CountFailure, failureOf } from './failures';

/** For one count with all its retries. A guess at how long a person waits: a count takes about a second. */
export const TIMEOUT_MS = 25_000;

/** Asks Anthropic's count_tokens, once for each body. It fails only with a `CountFailure`. */
export class AnthropicCounter {
  constructor(
    private readonly access: AnthropicAccess,
    private readonly signal?: AbortSignal,
  ) {}

  async count(body: JsonObject): Promise<number> {
    const { baseUrl, cacheFolder } = this.access;
    // Every command imports this file, and few should pay for loading Node's cryptography.
    const { createHash } = await import('node:crypto');
    const hash = createHash('sha256')
      .update(JSON.stringify([baseUrl, body]))
      .digest('hex');
    const file = join(cacheFolder, hash);
    const stored = await readFile(file, 'utf8').catch(() => '');
    // The line feed shows that the file was written to its end.
    if (/^\d+\n$/.test(stored)) return Number(stored);
    const tokens = await this.ask(body);
    // A cache that cannot be written costs only another request.
    await mkdir(cacheFolder, { recursive: true })
      .then(() => writeFile(file, `${tokens}\n`))
      .catch(() => {});
    return tokens;
  }

  private async ask(body: JsonObject): Promise<number> {
    const sdk = await import('@anthropic-ai/sdk');
    const { apiKey, baseUrl } = this.access;
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), TIMEOUT_MS);
    const signal = AbortSignal.any([deadline.signal, ...(this.signal ? [this.signal] : [])]);
    let answer: unknown;
    try {
      // The environment could otherwise turn on logs and spans that hold the text.
      const quiet = { logLevel: 'off', openTelemetry: false } as const;
      // A redirect would take the text to a host that the user never agreed to.
      const fetchOptions = { redirect: 'manual' } as const;
      const client = new sdk.Anthropic({
        apiKey,
        baseURL: baseUrl,
        fetchOptions,
        ...quiet,
      });
      // The SDK does not heed the signal while it waits to try again.
      const aborted = once(signal, 'abort').then(() => Promise.reject(new sdk.APIUserAbortError()));
      answer = await Promise.race([send(client, body, signal), aborted]);
    } catch (error) {
      const cause = deadline.signal.aborted ? new sdk.APIConnectionTimeoutError() : error;
      throw failureOf(cause, sdk, this.access, asString(body.model));
    } finally {
      clearTimeout(timer);
    }
    const tokens = asObject(answer).input_tokens;
    if (typeof tokens === 'number' && Number.isInteger(tokens) && tokens > 0) return tokens;
    throw new CountFailure('The server answered, but not with a count. Check the base URL.');
  }
}

/** The body is the user's own, so the server checks it and the SDK's types cannot. */
function send(client: Anthropic, body: JsonObject, signal: AbortSignal | undefined): Promise<unknown> {
  const betas = betasOf(body);
  return betas.length > 0
    ? client.beta.messages.countTokens({ ...body, betas } as Anthropic.Beta.MessageCountTokensParams, {
        signal,
      })
    : client.messages.countTokens(body as unknown as Anthropic.MessageCountTokensParams, { signal });
}

/** A logged body lacks its headers, so the betas that its fields need are named again. */
function betasOf({ betas, context_management: management, output_format: format }: JsonObject): string[] {
  const compacts = asObjects(asObject(management).edits).some(({ type }) =>
    asString(type).startsWith('compact'),
  );
  const needed = [
    management ? 'context-management-2025-06-27' : [],
    compacts ? 'compact-2026-01-12' : [],
    format ? 'structured-outputs-2025-11-13' : [],
  ];
  return [...new Set([...asStrings(betas), ...needed.flat()])];
}
