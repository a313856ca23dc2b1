import { expect, test } from 'vitest';
import { signedBytes, thinkingTokensIn } from '../../../src/core/providers/anthropic-framing';
import { cacheRulesOf } from '../../../src/core/providers/cache-rules';
import { Catalogue } from '../../../src/core/providers/catalogue';
import { encryptedTokens } from '../../../src/core/providers/openai-framing';
import { fastModeFactor, tierFactor } from '../../../src/core/providers/service-tiers';
import { dropsEarlierThinking } from '../../../src/core/providers/thinking';
import { geminiTiles, pixelsOf } from '../../../src/core/tokens/images';

// The figures at which a provider's rule, or a fit to its bills, changes. Each has a case on both sides.

test.each([
  [264, 0, 0],
  [268, 0, 0],
  [6852, 1300, 1900],
])("Claude's signature of %i characters holds %i old tokens and %i new", (chars, old, fresh) => {
  const { claudeOld, claudeNew } = thinkingTokensIn(signedBytes('s'.repeat(chars)));
  expect([claudeOld, claudeNew].map(Math.round)).toEqual([old, fresh]);
  expect(claudeOld > 0).toBe(chars > 266);
});

test.each([
  [750, 0],
  [758, 1],
  [8750, 1000],
])("OpenAI's encrypted reasoning of %i characters is %i tokens", (chars, tokens) => {
  expect(encryptedTokens('e'.repeat(chars))).toBe(tokens);
});

test.each([
  ['claude-opus-4-1', 1024],
  ['claude-opus-4-5', 4096],
  ['claude-opus-4-6', 4096],
  ['claude-opus-4-7', 2048],
  ['claude-opus-4-8', 1024],
  ['claude-opus-5', 512],
  ['claude-sonnet-5', 1024],
  ['claude-sonnet-5-5', 512],
  ['claude-3-5-haiku', 2048],
  ['claude-haiku-4-5', 4096],
  ['claude-haiku-5-5', 512],
  ['claude-fable-5', 512],
  ['gpt-5.5', 1024],
  ['gemini-2.5-pro', 2048],
  ['gemini-3-flash', 4096],
])('%s caches from %i tokens on', (model, tokens) => expect(cacheRulesOf(model).leastTokens).toBe(tokens));

test.each([
  ['claude-opus-4-1', 'claude-opus-4-5'],
  ['claude-sonnet-4-5', 'claude-sonnet-4-6'],
  ['gpt-5.5', 'gpt-5.6-sol'],
  ['gemini-3.1-pro', 'gemini-3.5-flash'],
])('%s drops earlier thinking, and %s keeps it', (...models) => {
  expect(models.map((model) => dropsEarlierThinking(model, {}))).toEqual([true, false]);
});

test.each([
  ['claude-opus-4-7', 6, false],
  ['claude-opus-4-8', 2, false],
  ['claude-opus-5-5', 2, false],
  ['claude-opus-5-6', 2, true],
])('fast mode on %s costs %i times as much, assumed: %s', (model, priceFactor, isFactorAssumed) => {
  expect(fastModeFactor(model)).toEqual({ priceFactor, isFactorAssumed });
});

test.each([
  ['gpt-6.2-sol', 'flex', 0.5],
  ['gpt-6.2-sol', 'priority', 2],
  ['gemini-4-neon', 'flex', 0.5],
  ['gemini-4-neon', 'priority', 1.8],
])('%s under %s is assumed to cost %f times as much', (model, tier, priceFactor) => {
  expect(tierFactor(model, tier)).toEqual({ priceFactor, isFactorAssumed: true });
});

test.each([
  [384, 384, 1],
  [385, 256, 3],
  [960, 540, 7],
  [1536, 1536, 5],
  [1537, 1536, 7],
])('an early Gemini sees an image of %i × %i as %i tiles', (width, height, tiles) => {
  expect(geminiTiles({ width, height })).toBe(tiles);
});

test.each([
  [48_000, { width: 64, height: 32 }],
  [50_000, null],
])("behind two segments of %i bytes, a JPEG's size is %j", (bytes, pixels) => {
  const metadata = Buffer.alloc(bytes + 2);
  metadata.writeUInt16BE(0xffe2);
  metadata.writeUInt16BE(bytes, 2);
  const [start, frame] = ['ffd8', 'ffc00011080020004003012200021101031101'].map((hex) =>
    Buffer.from(hex, 'hex'),
  );
  expect(pixelsOf(Buffer.concat([start, metadata, metadata, frame]).toString('base64'))).toEqual(pixels);
});

test("OpenAI's write for 12 hours is assumed to cost twice its usual write", () => {
  const { cacheWrite, longCacheWrite, assumedFor } = new Catalogue().rates('gpt-6.2-sol', null, 1000);
  expect([longCacheWrite / cacheWrite, assumedFor]).toEqual([2, ['longCacheWriteTokens']]);
});
