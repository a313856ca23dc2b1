import { addCounts, sameInAll, type TokenCounts } from '../model/tokens';
import { measureText } from './estimate';
import { bytesOf } from './images';

/** A provider shows its model a picture of each page, its text, or both. */
export interface PdfRule {
  pageTokens: number;
  billsText: boolean;
}

/** Reading text is slow, so the pages of a longer document are sampled. A guess at how many are enough. */
const MOST_READ_PAGES = 20;

/** Null where the data is no PDF that can be read, such as one with a password. */
export async function pdfTokens(
  base64: string,
  { pageTokens, billsText }: PdfRule,
): Promise<TokenCounts | null> {
  const { getDocumentProxy } = await import('unpdf');
  try {
    const pdf = await getDocumentProxy(bytesOf(base64), { verbosity: 0 });
    const readPages = billsText ? Math.min(pdf.numPages, MOST_READ_PAGES) : 0;
    let tokens = sameInAll(pdf.numPages * pageTokens);
    for (let index = 0; index < readPages; index++) {
      const page = await pdf.getPage(1 + Math.floor((index * pdf.numPages) / readPages));
      const { items } = await page.getTextContent();
      const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
      tokens = addCounts(tokens, measureText(text), pdf.numPages / readPages);
    }
    await pdf.loadingTask.destroy();
    return tokens;
  } catch {
    return null;
  }
}
