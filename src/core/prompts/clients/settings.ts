import { findNodeAtLocation } from 'jsonc-parser';
import { parseSettingsFile, type AgentSettings } from '../../agents/settings';
import { isObject, type JsonObject } from '../../basics/json';
import type { Problem } from '../../model/trace';
import type { Document, Located, Span } from '../document';
import { jsonTreeOf, keySpanOf } from '../json/tree';
import type { Workspace } from '../workspace';

type Key = string | number;

/** What one file says under a key. */
interface Layer {
  document: Document;
  keys: Key[];
  value: unknown;
}

/** Tells of a file that is broken, or of a key whose shape is not the one that we know. */
type Report = (problem: Problem) => void;

const isText = (value: unknown): value is string => typeof value === 'string';
const isFlag = (value: unknown): value is boolean => typeof value === 'boolean';
const isAmount = (value: unknown): value is number => typeof value === 'number' && value >= 0;
const isList = (value: unknown): value is unknown[] => Array.isArray(value);
const isTexts = (value: unknown): value is string | string[] => [value].flat().every(isText);

/**
 * One key of a client's settings, across the files that set it. A later file overrules an earlier one.
 * A value of another shape is reported and counts as unset. No report quotes a value, which may be a credential.
 */
export class Setting {
  private constructor(
    private readonly layers: Layer[],
    private readonly report: Report,
  ) {}

  static read(workspace: Workspace, paths: string[], report: Report): Setting {
    const documents = new Set(paths.flatMap((path) => workspace.open(path) ?? []));
    const layers = [...documents].map((document) => {
      const { values, problems } = parsed(document);
      problems.forEach(report);
      return { document, keys: [], value: values };
    });
    return new Setting(layers, report);
  }

  get isSet(): boolean {
    return this.layers.length > 0;
  }

  /** As the last file has it, in whatever shape. */
  get value(): unknown {
    return this.layers.at(-1)?.value;
  }

  get files(): string[] {
    return this.layers.map(({ document }) => document.file);
  }

  /** Where the last file sets it. */
  get place(): Located | undefined {
    const layer = this.layers.at(-1);
    return layer && placeOf(layer);
  }

  at(key: string, ...deeper: string[]): Setting {
    const layers = this.shaped(isObject).flatMap((layer) =>
      Object.hasOwn(layer.value, key) ? child(layer, key, layer.value[key]) : [],
    );
    const [next, ...rest] = deeper;
    const setting = new Setting(layers, this.report);
    return next === undefined ? setting : setting.at(next, ...rest);
  }

  /** The same key with further files after these. */
  overruledBy(other: Setting): Setting {
    return new Setting([...this.layers, ...other.layers], this.report);
  }

  /** As the last file alone sets it, for a list that replaces an earlier one. */
  last(): Setting {
    return new Setting(this.layers.slice(-1), this.report);
  }

  text(): string | undefined {
    return this.shaped(isText).at(-1)?.value;
  }

  flag(): boolean | undefined {
    return this.shaped(isFlag).at(-1)?.value;
  }

  amount(): number | undefined {
    return this.shaped(isAmount).at(-1)?.value;
  }

  /** The lists of all files, joined. A single text counts as a list of one. */
  texts(): string[] {
    return this.shaped(isTexts).flatMap(({ value }) => value);
  }

  /** The tables of all files, merged. */
  table(): JsonObject {
    return Object.fromEntries(this.shaped(isObject).flatMap(({ value }) => Object.entries(value)));
  }

  entries(): [name: string, setting: Setting][] {
    return Object.keys(this.table()).map((name) => [name, this.at(name)]);
  }

  /** The items of all files' lists. */
  items(): Setting[] {
    return this.shaped(isList).flatMap((layer) =>
      layer.value.map((value, index) => new Setting(child(layer, index, value), this.report)),
    );
  }

  private shaped<Value>(hasShape: (value: unknown) => value is Value): (Layer & { value: Value })[] {
    return this.layers.filter((layer): layer is Layer & { value: Value } => {
      if (hasShape(layer.value)) return true;
      const { document, start } = placeOf(layer);
      const message = `${layer.keys.join('.')} has a shape that is not known here, so its default stands in.`;
      this.report({ file: document.file, line: document.lineOf(start), message, isNote: true });
      return false;
    });
  }
}

function parsed(document: Document): AgentSettings {
  return document.remember('settings', () => parseSettingsFile(document.file, document.text));
}

/** None for null, which sets nothing. */
function child({ document, keys }: Layer, key: Key, value: unknown): Layer[] {
  return value == null ? [] : [{ document, keys: [...keys, key], value }];
}

function placeOf({ document, keys }: Layer): Located {
  const find = document.file.endsWith('.toml') ? tomlSpan : jsonSpan;
  return document.remember(`place ${keys.join()}`, () => document.at(find(document, keys)));
}

function jsonSpan(document: Document, keys: Key[]): Span {
  const tree = jsonTreeOf(document);
  const node = tree && findNodeAtLocation(tree, keys);
  return node ? keySpanOf(node) : document.lineAt(0);
}

/** The TOML reader gives no positions, so the key is looked for as a table's header, and then as text. */
function tomlSpan(document: Document, keys: Key[]): Span {
  const name = keys.findLast(isText) ?? '';
  const offsets = [`.${name}]`, `."${name}"]`, name].map((written) => document.text.indexOf(written));
  return document.lineAt(offsets.find((offset) => offset >= 0) ?? 0);
}
