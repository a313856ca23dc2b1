/** Makes changes that can be taken back. It remembers nothing until `open` is called. */
export class Journal {
  private undos: (() => void)[] | undefined;

  /** Gives a function that takes back every change from now on. */
  open(): () => void {
    const undos: (() => void)[] = (this.undos = []);
    return () => {
      for (const undo of undos.reverse()) undo();
      this.undos = undefined;
    };
  }

  set<Target, Key extends keyof Target>(target: Target, key: Key, value: Target[Key]): void {
    const before = target[key];
    this.undos?.push(() => (target[key] = before));
    target[key] = value;
  }

  push<Item>(list: Item[], item: Item): void {
    this.undos?.push(() => list.pop());
    list.push(item);
  }

  put<Key, Value>(map: Map<Key, Value>, key: Key, value: Value | undefined): void {
    const write = (next: Value | undefined): unknown =>
      next === undefined ? map.delete(key) : map.set(key, next);
    const before = map.get(key);
    this.undos?.push(() => write(before));
    write(value);
  }
}
