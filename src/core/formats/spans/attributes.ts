import {
  asArray,
  asObject,
  asObjects,
  asString,
  decoded,
  isObject,
  type JsonObject,
} from '../../basics/json';

/** A guess, which bounds the depth of a tree of keys. OpenInference's longest have about half as many steps. */
const MOST_KEY_STEPS = 16;

type Tree = Map<string, unknown>;

/** A span's attributes, whether listed with typed values, flat with dotted keys, or nested. */
export class Attributes {
  private readonly values: Map<string, unknown>;

  constructor(given: unknown) {
    const entries = Array.isArray(given) ? listedEntries(given) : Object.entries(asObject(decoded(given)));
    this.values = new Map(entries);
  }

  /** The value of the first of the keys that has one. */
  get(...keys: string[]): unknown {
    for (const key of keys) {
      const value = this.values.get(key) ?? this.nested(key);
      if (value !== undefined && value !== null && value !== '') return value;
    }
    return undefined;
  }

  /** The list that is spread over keys such as `prefix.0.role`, or that `prefix` itself holds. */
  list(prefix: string): JsonObject[] {
    const tree: Tree = new Map();
    for (const [key, value] of this.values) {
      if (key.startsWith(`${prefix}.`)) insert(tree, key.slice(prefix.length + 1), value);
    }
    if (tree.size > 0) return asObjects(valueOf(tree));
    return asObjects(decoded(this.get(prefix))).map((item) => asObject(undotted(item)));
  }

  toObject(): JsonObject {
    return Object.fromEntries(this.values);
  }

  private nested(key: string): unknown {
    const dot = key.indexOf('.');
    const root = dot < 0 ? undefined : this.values.get(key.slice(0, dot));
    if (!isObject(root)) return undefined;
    const steps = key.slice(dot + 1).split('.');
    return steps.reduce<unknown>((holder, step) => asObject(holder)[step], root);
  }
}

function listedEntries(list: unknown): [string, unknown][] {
  return asObjects(list).map(({ key, value }) => [asString(key), untyped(value)]);
}

/** OTLP wraps each value in an object that names its type. */
export function untyped(value: unknown): unknown {
  if (!isObject(value)) return value;
  if (value.arrayValue) return asArray(asObject(value.arrayValue).values).map(untyped);
  if (value.kvlistValue) return Object.fromEntries(listedEntries(asObject(value.kvlistValue).values));
  return Object.values(value)[0];
}

function undotted(item: JsonObject): unknown {
  const tree: Tree = new Map();
  for (const [key, value] of Object.entries(item)) insert(tree, key, value);
  return valueOf(tree);
}

function insert(tree: Tree, key: string, value: unknown): void {
  const steps = key.split('.', MOST_KEY_STEPS);
  const last = steps.pop() ?? '';
  let branch = tree;
  for (const step of steps) {
    if (!(branch.get(step) instanceof Map)) branch.set(step, new Map());
    branch = branch.get(step) as Tree;
  }
  branch.set(last, value);
}

/** A branch with numbers for keys is a list, in their order as numbers. */
function valueOf(node: unknown): unknown {
  if (!(node instanceof Map)) return node;
  const entries = [...(node as Tree)].map(([key, child]): [string, unknown] => [key, valueOf(child)]);
  const items = entries.filter(([key]) => /^\d+$/.test(key));
  if (items.length === 0) return Object.fromEntries(entries);
  return items.sort(([a], [b]) => Number(a) - Number(b)).map(([, child]) => child);
}
