/** Ten times the input may take this much more. */
export const IN_STEP = 11;

const whole = (number) => Math.round(number).toLocaleString('en-US');
export const ms = (number) => `${whole(number)} ms`;
export const mb = (megabytes) => `${megabytes < 10 ? megabytes.toFixed(1) : whole(megabytes)} MB`;
export const times = (ratio) => `${ratio.toFixed(ratio < 3 ? 2 : 1)} ×`;

/** A figure that is over its limit is set in bold. */
export const within = (limit, value, format) => (value > limit ? `**${format(value)}**` : format(value));

export function printTable(head, rows) {
  const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`${lines.join('\n')}\n`);
}
