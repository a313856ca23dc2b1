/** The gain was measured on two cores, and is unknown on more. */
const MOST_CORES = 2;

/**
 * Node's options for a process that has so many cores to itself. V8 optimises code and collects garbage on four
 * threads whatever the machine, and on few cores those push the work itself aside.
 */
export function fewCoreOptions(cores: number): string[] {
  return cores <= MOST_CORES ? ['--v8-pool-size=1'] : [];
}
