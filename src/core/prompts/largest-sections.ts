import { passagesOf, projectParts, type Load } from './clients/load';
import type { Passage } from './pieces';
import type { Sizer } from './sizer';

export interface Section {
  at: Passage;
  title: string;
  tokens: number;
}

/** As many as one sentence can name. */
const NAMED_SECTIONS = 3;

/** Of the project's files at start-up: second-level sections, each with those under it. */
export function largestSections(load: Load, sizer: Sizer): Section[] {
  const sections: Section[] = [];
  for (const passage of projectParts(load).flatMap(passagesOf)) {
    const last = sections.at(-1);
    if (!passage.heading) continue;
    if (passage.heading.level > 2 && last?.at.document === passage.document)
      last.tokens += sizer.passage(passage);
    else sections.push({ at: passage, title: passage.heading.title, tokens: sizer.passage(passage) });
  }
  return sections.sort((a, b) => b.tokens - a.tokens).slice(0, NAMED_SECTIONS);
}
