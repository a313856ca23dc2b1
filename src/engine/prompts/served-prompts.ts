import { InputError } from '../../core/basics/input-error';
import { remember } from '../../core/basics/remember';
import type { AnthropicAccess, CountResult } from '../../core/views/counting';
import type { Fix, PromptFinding } from '../../core/views/prompts';
import { loadOf } from '../../core/prompts/clients';
import type { Load } from '../../core/prompts/clients/load';
import { keyOf } from '../../core/prompts/clients/servers';
import type { Prompt } from '../../core/prompts/pieces';
import { shownContextOf } from '../../core/prompts/shown-context';
import { Sizer } from '../../core/prompts/sizer';
import type { Measurement } from '../../core/prompts/workspace';
import { fileItems } from '../../core/report/prompts/file-items';
import { profilePrompt, type PromptProfile } from '../../core/report/prompts/prompt-profile';
import type { FirstCall } from '../../core/report/prompts/prompt-sources';
import { buildTraceView } from '../../core/report/queries/trace-view';
import type { OpenedTrace } from '../../protocol/engine';
import type { CheckRequest, CheckResult } from '../../protocol/prompts';
import { countContext } from '../anthropic/count-context';
import { CheckedFolder, type Check } from './checked-folder';
import { diskWith, unsavedOf } from './disk';
import { withSilenced } from './silence';

interface OpenPrompt {
  check: Check;
  shown: Load | Prompt;
  model: string | undefined;
}

/** A guess: the panel is drawn again at each pause in typing, and the runs are searched no more often than this. */
const RUN_SEARCH_MS = 10_000;

/** The folders that the editor has had checked, and the prompt files that its panel shows. */
export class ServedPrompts {
  private readonly folders = new Map<string, CheckedFolder>();
  private readonly panels = new Map<string, OpenPrompt & { profile: PromptProfile }>();
  private readonly measurements = new Map<string, Measurement>();
  private readonly counts = new Map<string, number>();
  private lastSearch: { key: string; timeMs: number; firstCall: Promise<FirstCall | undefined> } | undefined;
  /** Starts at the clock, so that a process that was restarted repeats no revision. */
  private lastRevision = Date.now();

  check(request: CheckRequest): Promise<CheckResult> {
    const { measurements, counts } = this;
    const folder = remember(this.folders, request.folder, () => new CheckedFolder());
    return folder.check(request, [...this.panels.keys()], { measurements, counts });
  }

  async open(file: string): Promise<OpenedTrace> {
    const prompt = this.openPromptOf(file);
    const { check, shown, model } = prompt;
    const { workspace } = check.survey;
    const findings = check.findings.map((own) => {
      const path = workspace.show(own.file);
      return own.title.endsWith(` ${path}`) ? own : { ...own, title: `${path}: ${own.title}` };
    });
    const firstCall = 'client' in shown ? await this.firstCallOf(shown) : undefined;
    const profile = await profilePrompt(check.survey, shown, { file, model, findings, firstCall });
    this.panels.set(file, { ...prompt, profile });
    const view = { ...buildTraceView(profile.analysis, profile.findings), prompt: profile.budget };
    return { view, files: profile.files, revision: ++this.lastRevision, activeMs: 0 };
  }

  close(file: string): void {
    this.panels.delete(file);
  }

  profileOf(file: string): PromptProfile {
    const panel = this.panels.get(file);
    if (!panel) throw new InputError(`${file}: it is no longer open.`);
    return panel.profile;
  }

  /** Later checks show the counts in place of estimates. */
  async count(file: string, access: AnthropicAccess, signal: AbortSignal): Promise<CountResult> {
    const { check, shown, model } = this.openPromptOf(file);
    const profile = await profilePrompt(check.survey, shown, { file, model, findings: [] });
    const document = check.documentOf(file);
    // The lens sizes the whole file, which the client may load only in part, or only later.
    const others =
      document && 'client' in shown ? fileItems(shown, document, new Sizer(profile.budget.model)) : [];
    return countContext(profile, access, { signal, counts: this.counts, others });
  }

  /** The key covers all that the user was shown, so a server that has been edited since is not found. */
  async measure(key: string, signal: AbortSignal): Promise<void> {
    const trusted = this.checks().filter(({ request }) => request.isTrusted);
    const loads = trusted.flatMap(({ survey, request: { choices } }) => {
      // A server inherits its environment from the client, so the chosen one comes first.
      const isChosen = ({ client }: Load): number => Number(client.id === choices.startUp.client);
      return survey.loads.toSorted((a, b) => isChosen(b) - isChosen(a));
    });
    for (const load of loads) {
      const server = [...load.servers.values()].find((candidate) => keyOf(candidate) === key);
      if (!server) continue;
      const { measureServer } = await import('./mcp');
      return void this.measurements.set(key, await measureServer(load, server, { signal }));
    }
    throw new InputError('Its settings have changed, or the workspace is not trusted.');
  }

  async fixesOf(finding: PromptFinding): Promise<Fix[]> {
    return this.checkWith(finding)?.fixesOf(finding) ?? [];
  }

  silence(finding: PromptFinding, open: CheckRequest['open']): { file: string; text: string } {
    const check = this.checkWith(finding);
    const document = check?.documentOf(finding.file);
    if (!check || !document) throw new InputError(`${finding.file}: it is no longer checked.`);
    const { file, text } = withSilenced(check.survey.workspace, diskWith(unsavedOf(open)), document, finding);
    return { file: check.editorPathOf(file), text };
  }

  private checks(): Check[] {
    return [...this.folders.values()].flatMap(({ last }) => last ?? []);
  }

  private checkWith({ file }: PromptFinding): Check | undefined {
    return this.checks().find((check) => check.documentOf(file));
  }

  private openPromptOf(file: string): OpenPrompt {
    for (const check of this.checks()) {
      const isOffered = this.panels.has(file) || check.request.open.some((entry) => entry.file === file);
      const document = isOffered ? check.documentOf(file) : undefined;
      const choice = document && check.choiceFor(document);
      const shown = document && choice && shownContextOf(check.survey, document, choice);
      if (shown) return { check, shown, model: choice.model };
    }
    // The start-up context that a file was part of is still there when the file has been renamed.
    const { check: earlier, shown } = this.panels.get(file) ?? {};
    const check = earlier && this.folders.get(earlier.request.folder)?.last;
    if (check && shown && 'client' in shown) {
      const { client = shown.client.id, model } = check.request.choices.startUp;
      return { check, shown: loadOf(check.survey.workspace, client, shown.folder), model };
    }
    const cause = diskWith().kindOf(file) ? 'no prompt was found in it' : 'it has been moved or deleted';
    throw new InputError(`${file}: ${cause}.`);
  }

  private firstCallOf(load: Load): Promise<FirstCall | undefined> {
    const key = `${load.client.id} ${load.workspace.root}`;
    if (this.lastSearch?.key !== key || Date.now() - this.lastSearch.timeMs > RUN_SEARCH_MS) {
      const firstCall = import('./first-call').then(({ firstCallOf }) => firstCallOf(load));
      this.lastSearch = { key, timeMs: Date.now(), firstCall };
    }
    return this.lastSearch.firstCall;
  }
}
