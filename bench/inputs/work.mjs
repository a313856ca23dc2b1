// An agent's made-up work, before it is written in any format. It is seeded, so every run reads the same bytes.
import { below, pick, seededRandom } from '../../scripts/estimator/random';

const NOUNS =
  `seed tray bench valve pump timer sensor fern bulb orchid compost gutter vent frost shade drip order
  invoice parcel shelf crate label batch supplier route ledger schedule harvest nutrient reservoir filter lamp zone
  thermostat delivery customer refund quota season cutting graft mulch pallet manifest forecast humidity`.split(
    /\s+/,
  );
const VERBS = 'read weigh count move check merge sort water prune drain load price round label flush'.split(
  ' ',
);
const LINKS = 'before after unless beside under with without for from until'.split(' ');
const LINES_OF_A_KIND = 30_000;

const capital = (word) => word[0].toUpperCase() + word.slice(1);

export class Work {
  constructor(seed = 1) {
    this.random = seededRandom(seed);
    const lines = (make) => Array.from({ length: LINES_OF_A_KIND }, make);
    this.lines = {
      code: lines(() => this.codeLine()),
      log: lines(() => this.logLine()),
      prose: lines(() => this.sentence()),
    };
    this.stepCount = 0;
  }

  noun = () => pick(this.random, NOUNS);
  verb = () => pick(this.random, VERBS);
  name = () => this.verb() + capital(this.noun()) + capital(this.noun());
  path = () => `src/${this.noun()}/${this.noun()}.ts`;
  hex = () => below(this.random, 2 ** 32).toString(16);

  sentence() {
    const link = pick(this.random, LINKS);
    return `We ${this.verb()} the ${this.noun()} ${this.noun()} ${link} each ${this.noun()}, then ${this.verb()} ${below(this.random, 90)} of them.`;
  }

  codeLine() {
    const forms = [
      () => `const ${this.noun()} = await ${this.name()}(${this.noun()}, ${below(this.random, 500)});`,
      () => `if (!${this.noun()}.${this.name()}) throw new Error("No ${this.noun()} to ${this.verb()}");`,
      () => `export function ${this.name()}(${this.noun()}: ${capital(this.noun())}[]): number {`,
      () => `// ${this.sentence()}`,
      () => '}',
    ];
    return '  '.repeat(below(this.random, 4)) + pick(this.random, forms)();
  }

  logLine() {
    const mark = pick(this.random, ['✓', '✓', 'INFO', 'DEBUG']);
    return `${mark} ${this.path()}:${below(this.random, 900)} ${this.name()} ${this.hex()} (${below(this.random, 300)} ms)`;
  }

  text(kind, chars) {
    const lines = [];
    for (let left = chars; left > 0; left -= lines.at(-1).length + 1)
      lines.push(pick(this.random, this.lines[kind]));
    return lines.join('\n');
  }

  /** Log-normal, as tool results are: most are short, and a few are a hundred times the median. */
  chars(medianChars) {
    const normal = Math.sqrt(-2 * Math.log(1 - this.random())) * Math.cos(2 * Math.PI * this.random());
    return Math.min(100, Math.exp(1.4 * normal)) * medianChars;
  }

  request() {
    const rule = this.random() < 0.3 ? ` Never ${this.verb()} the ${this.noun()} ${this.noun()} files.` : '';
    return `Fix ${this.name()} in ${this.path()}. ${this.text('prose', this.chars(120))}${rule}`;
  }

  /** One call with one tool's result. About one in 25 opens with a new request. */
  step(medianChars = 1000) {
    const id = `call_${++this.stepCount}_${this.hex()}`;
    const request = this.stepCount === 1 || this.random() < 0.04 ? this.request() : undefined;
    const remark = this.random() < 0.4 ? this.text('prose', this.chars(100)) : undefined;
    return { id, request, remark, isError: false, ...this.toolUse(this.chars(medianChars)) };
  }

  toolUse(chars) {
    const draw = this.random();
    const file_path = `/work/greenhouse/${this.path()}`;
    if (draw < 0.35) return { tool: 'Read', input: { file_path }, output: this.text('code', chars) };
    if (draw < 0.5)
      return { tool: 'Grep', input: { pattern: this.name() }, output: this.text('code', chars / 2) };
    if (draw < 0.7) {
      const input = {
        file_path,
        old_string: this.text('code', chars / 8),
        new_string: this.text('code', chars / 6),
      };
      return { tool: 'Edit', input, output: `Changed ${file_path}.` };
    }
    const input = { command: `npm test -- ${this.path()}` };
    return { tool: 'Bash', input, output: this.text('log', chars), isError: draw > 0.97 };
  }

  toolDefinition(index) {
    const property = () => [this.noun(), { type: 'string', description: this.sentence() }];
    const properties = Object.fromEntries(Array.from({ length: 1 + below(this.random, 5) }, property));
    return {
      name: `mcp__site${index % 50}__${this.verb()}_${this.noun()}_${index}`,
      description: this.text('prose', this.chars(150)),
      input_schema: { type: 'object', properties },
    };
  }
}
