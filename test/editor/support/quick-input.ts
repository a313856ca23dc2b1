import { readdirSync } from 'node:fs';
import { until } from './until';

/** A search for files starts anew with each change of the text, so it is left this long to finish. */
const LISTING_MS = 3000;

const inputOf = (page) => page.locator('.quick-input-box input');
const rowsOf = (page) => page.locator('.quick-input-list .monaco-list-row:visible');

/** Types into the quick input, and takes the first row that holds `rowText`. */
export async function pick(page, typed, rowText) {
  // The rows from before the typing stay for a moment, and have nothing highlighted.
  const row = rowsOf(page)
    .filter({ hasText: rowText, has: page.locator('.highlight') })
    .first();
  // The palette lists the commands that are on offer as the text is typed, and none that comes later.
  await until(`the row ${rowText}`, async () => {
    await inputOf(page).fill(typed);
    return row.waitFor({ timeout: LISTING_MS }).then(
      () => true,
      () => inputOf(page).fill(`${typed} `),
    );
  });
  // The list may still grow. A pointer takes several steps, between which another row can move under it.
  await row.dispatchEvent('click');
}

/** The box that goes to a file, a line or a command. A webview that has the focus would get its keys instead. */
export const openQuickInput = (page) => page.locator('.command-center-center').click();

export async function goToLine(page, line, column) {
  await openQuickInput(page);
  await inputOf(page).fill(`:${line}:${column}`);
  await rowsOf(page)
    .filter({ hasText: `line ${line}` })
    .waitFor();
  await inputOf(page).press('Enter');
}

/** The file dialog drops an OK while it lists another folder, so it is taken to the folder first. */
export async function typePath(page, path) {
  const folderOf = (own) => own.slice(0, own.lastIndexOf('/') + 1);
  const folder = folderOf(path);
  const names = async () => (await rowsOf(page).allInnerTexts()).map((name) => name.trim());
  await until('the file dialog', async () => (await names()).includes('..'));
  if (folderOf(await inputOf(page).inputValue()) !== folder) await inputOf(page).fill(folder);
  const entries = new Set(['..', ...readdirSync(folder)]);
  await until(`the list of ${folder}`, async () => (await names()).every((name) => entries.has(name)));
  if (path !== folder) await inputOf(page).fill(path);
  await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await page.locator('.quick-input-widget').waitFor({ state: 'hidden' });
}
