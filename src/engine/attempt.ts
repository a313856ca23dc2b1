/** For a look at the disk, where what is missing, forbidden or half-written is as good as absent. */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
