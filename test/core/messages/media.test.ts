import { expect, it } from 'vitest';
import { profileOf, windowAt } from '../../support/profile';

/** Only a PNG's header is read. The bytes after it give its base64 a `+` and a `/`. */
function png(width, height, encoding = 'base64') {
  const bytes = Buffer.from(
    '89504e470d0a1a0a0000000d494844520000000000000000080200000000fbefbeffffff',
    'hex',
  );
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  return bytes.toString(encoding);
}

/** Without a table of offsets, which readers rebuild. */
function pdf(pageCount, blankCount = 0) {
  const stream = 'BT /F1 9 Tf 20 700 Td (The ledger was closed on Monday.) Tj ET';
  const font = '<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>';
  const page = `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 3 0 R/Resources${font}>>`;
  const kids = Array.from({ length: pageCount }, (_, n) => `${n + 4} 0 R`);
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Kids[${kids.join(' ')}]/Count ${pageCount}>>`,
    `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
    ...kids.map((_, n) => (n < blankCount ? page.replace('/Contents 3 0 R', '') : page)),
  ];
  const body = objects.map((object, n) => `${n + 1} 0 obj\n${object}\nendobj\n`).join('');
  return btoa(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF`);
}

const QUESTION = { type: 'text', text: 'What is this?' };
const claude = (model, type, data) => ({
  model,
  messages: [{ role: 'user', content: [QUESTION, { type, source: { type: 'base64', data } }] }],
});
const openAi = (model, data, detail) => ({
  model,
  messages: [
    {
      role: 'user',
      content: [QUESTION, { type: 'image_url', image_url: { url: `data:image/png;base64,${data}`, detail } }],
    },
  ],
});
const gemini = (model, mimeType, data) => ({
  model,
  contents: [{ role: 'user', parts: [QUESTION, { inlineData: { mimeType, data } }] }],
});
const mediaTokens = async (request) => (await windowAt(await profileOf([{ request }]))).at(-1).tokens;

// From Anthropic's vision page, and three tokens of framing.
it.each([
  [1000, 1000, 1296, 1296],
  [1920, 1080, 1560, 2691],
  [3840, 2160, 1560, 4784],
])("sizes Claude's image of %i × %i", async (width, height, oldTokens, newTokens) => {
  expect(await mediaTokens(claude('claude-sonnet-4-6', 'image', png(width, height)))).toBe(oldTokens + 3);
  expect(await mediaTokens(claude('claude-opus-5', 'image', png(width, height)))).toBe(newTokens + 3);
});

// All but the last are what OpenAI billed.
it.each([
  ['gpt-4o', 'auto', 425],
  ['gpt-4o-mini', 'auto', 14_167],
  ['gpt-5', 'auto', 350],
  ['gpt-5-mini', 'auto', 360],
  ['o4-mini', 'auto', 516],
  ['gpt-4o', 'low', 85],
])('sizes an image of 640 × 480 for %s at detail %s', async (model, detail, tokens) => {
  expect(await mediaTokens(openAi(model, png(640, 480), detail))).toBe(tokens);
});

it('shrinks a large image for GPT-5.6 only when asked to', async () => {
  expect(await mediaTokens(openAi('gpt-5.6-sol', png(3200, 3200), 'auto'))).toBe(12_000);
  expect(await mediaTokens(openAi('gpt-5.6-sol', png(3200, 3200), 'high'))).toBe(3000);
});

it("reads the URL-safe base64 of Google's SDKs", async () => {
  expect(png(640, 480, 'base64url')).toMatch(/[-_]/);
  expect(await mediaTokens(gemini('gemini-2.5-flash', 'image/png', png(640, 480, 'base64url')))).toBe(258);
});

it('sizes a PDF by its pages, and for Claude by their text too', async () => {
  expect(await mediaTokens(gemini('gemini-3-flash', 'application/pdf', pdf(3)))).toBe(3 * 560);
  const textTokens = (await mediaTokens(claude('claude-sonnet-4-6', 'document', pdf(50)))) / 50 - 1590;
  expect(textTokens).toBeGreaterThan(6);
  expect(textTokens).toBeLessThan(11);
});

it.each([
  [20, true],
  [21, false],
])('of a PDF of %i pages, reads the last: %s', async (pages, isRead) => {
  const tokensWith = (blankCount) =>
    mediaTokens(claude('claude-sonnet-4-6', 'document', pdf(pages, blankCount)));
  expect((await tokensWith(pages - 1)) > (await tokensWith(pages))).toBe(isRead);
});

it('keeps a placeholder for a PDF that cannot be read', async () => {
  expect(await mediaTokens(claude('claude-sonnet-4-6', 'document', btoa('%PDF-1.4 cut short')))).toBe(1500);
});
