import picocolors from 'picocolors';

const { env, stdout } = process;

/** By itself, picocolors also colours a file or a pipe, on Windows and in CI. */
export const colors = picocolors.createColors(
  picocolors.isColorSupported && (stdout.isTTY === true || Boolean(env.FORCE_COLOR)),
);
