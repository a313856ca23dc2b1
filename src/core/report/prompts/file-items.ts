import type { Load, Part } from '../../prompts/clients/load';
import type { Item } from '../../prompts/context';
import type { Document } from '../../prompts/document';
import type { Sizer } from '../../prompts/sizer';
import { partItems } from '../../prompts/start-up';

/** The part that sends a file's text, or one made up for a file that the client does not load. */
export function wholePartOf({ always, onDemand }: Load, document: Document): Part {
  const part = [...always, ...onDemand].find((own) => own.document === document && !own.listing);
  return part ?? { kind: 'instructions', document, path: document.file, scope: null, extent: 'whole' };
}

/** All of an instruction file, cut or not, and what its imports bring in. */
export function fileItems(load: Load, document: Document, sizer: Sizer): Item[] {
  const importers = new Set([document]);
  // An import comes after its importer.
  const imports = load.always.filter(
    (part) => part.importer && importers.has(part.importer) && importers.add(part.document),
  );
  return [{ ...wholePartOf(load, document), cutAt: undefined }, ...imports].flatMap((part) =>
    partItems(load, part, sizer),
  );
}
