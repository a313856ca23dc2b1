import { isDeepStrictEqual } from 'node:util';
import { parse as parseToml, patch as patchToml } from '@decimalturn/toml-patch';
import { type Key, type SettingsDraft } from '../../core/agents/controls/controls';
import { withJsonValue } from '../../core/agents/json-edit';
import { parseSettingsFile } from '../../core/agents/settings';
import { refuse } from '../../core/basics/input-error';
import { asArray, isObject } from '../../core/basics/json';
import type { FileChange } from '../../core/views/apply';
import { attempt } from '../attempt';

const BOM = '\ufeff';

/** Edits the text of a settings file, and proves after each edit that nothing else in it has changed. */
export class FileDraft implements SettingsDraft {
  private readonly bom: string;
  private text: string;
  private values: unknown;

  /** `before` is null for a file that does not exist. */
  constructor(
    readonly file: string,
    private readonly before: string | null,
  ) {
    this.bom = before?.startsWith(BOM) ? BOM : '';
    this.text = (before ?? '').slice(this.bom.length);
    const {
      values,
      problems: [problem],
    } = parseSettingsFile(file, this.text);
    if (problem)
      refuse(
        `${file}:${problem.line}: these settings do not parse, so they were left alone. Mend them first.`,
      );
    this.values = plain(values);
  }

  /** Undefined where no edit changed anything. */
  get change(): FileChange | undefined {
    const after = this.bom + this.text;
    return after === (this.before ?? '') ? undefined : { file: this.file, before: this.before, after };
  }

  valueAt(keys: Key[]): unknown {
    return valueIn(this.values, keys);
  }

  add(keys: Key[], item: unknown): void {
    const items = asArray(this.valueAt(keys));
    if (!items.some((other) => isDeepStrictEqual(other, item))) this.set([...keys, items.length], item);
  }

  set(keys: Key[], value: unknown): void {
    if (isDeepStrictEqual(this.valueAt(keys), value)) return;
    const depth = this.depthOfContainers(keys);
    const text = attempt(() =>
      this.textWith(keys.slice(0, depth + 1), withValue(undefined, keys.slice(depth + 1), value)),
    );
    const values = withValue(this.values, keys, value);
    if (text === undefined || !isDeepStrictEqual(plain(parseSettingsFile(this.file, text).values), values))
      refuse(
        `${this.file}: ${keys.join('.')} could not be set without changing something else, so the file was left alone.`,
      );
    [this.text, this.values] = [text, values];
  }

  /** How many of the keys, the last aside, lead to a table or a list that is there. */
  private depthOfContainers(keys: Key[]): number {
    for (let depth = 1; depth < keys.length; depth++) {
      const container = this.valueAt(keys.slice(0, depth));
      if (container == null) return depth - 1;
      const isList = typeof keys[depth] === 'number';
      if (isList ? !Array.isArray(container) : !isObject(container))
        refuse(
          `${this.file}: ${keys.slice(0, depth).join('.')} is not a ${isList ? 'list' : 'table'}, so the file was left alone.`,
        );
    }
    return keys.length - 1;
  }

  private textWith(keys: Key[], value: unknown): string {
    if (!this.file.endsWith('.toml')) return withJsonValue(this.text, keys, value);
    const patched = patchToml(this.text, withValue(parseToml(this.text), keys, value));
    return this.text === '' ? `${patched.trimEnd()}\n` : patched;
  }
}

function valueIn(values: unknown, keys: Key[]): unknown {
  return keys.reduce<unknown>(
    (container, key) =>
      typeof container === 'object' && container && Object.hasOwn(container, key)
        ? Reflect.get(container, key)
        : undefined,
    values,
  );
}

/** A copy that has the value, with the tables and lists that lead to it. */
function withValue(container: unknown, [key, ...deeper]: Key[], value: unknown): unknown {
  if (key === undefined) return value;
  const child = withValue(valueIn(container, [key]), deeper, value);
  return typeof key === 'number'
    ? asArray(container).toSpliced(key, 1, child)
    : { ...(container as object), [key]: child };
}

/** The parsers give tables with and without a prototype, which would not compare as equal. */
function plain(values: unknown): unknown {
  return JSON.parse(JSON.stringify(values));
}
