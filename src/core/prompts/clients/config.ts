import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { asObject, type JsonObject } from '../../basics/json';
import type { Document } from '../document';

/** A client's settings file. What cannot be read of it counts as unset. */
export function configOf(document: Document | undefined): JsonObject {
  if (!document) return {};
  return document.remember('config', () => {
    try {
      return asObject(document.file.endsWith('.toml') ? parseToml(document.text) : parseJson(document.text));
    } catch (error) {
      if (error instanceof TomlError || error instanceof RangeError) return {};
      throw error;
    }
  });
}
