import { statSync } from 'node:fs';
import { pathIn } from '../../core/prompts/disk';
import type { Workspace } from '../../core/prompts/workspace';
import { attempt } from '../attempt';
import { askGit, Commit, commitIdOf } from './git';

/** One of these is written whenever HEAD moves. */
const HEAD_FILES = ['HEAD', 'logs/HEAD', 'index'];

/** Follows a repository's HEAD without starting git for every keystroke. */
export class LastCommit {
  private gitFolder: string | undefined;
  private stamp: string | undefined;
  private commit: Commit | undefined;
  private earlier: Workspace['documents'] | undefined;

  /** A change in it may be a commit. */
  get logFolder(): string | undefined {
    return this.gitFolder && pathIn(this.gitFolder, 'logs');
  }

  /** Undefined outside a repository, and before its first commit. */
  workspaceFor(now: Workspace): Workspace | undefined {
    const { root } = now;
    if (this.stampIn(root) !== this.stamp) {
      const isRepository = now.kindOf(pathIn(root, '.git')) !== undefined;
      this.gitFolder = isRepository
        ? askGit(root, ['rev-parse', '--absolute-git-dir'])?.toString().trim()
        : undefined;
      this.stamp = this.stampIn(root);
      this.moveTo(root, this.gitFolder && commitIdOf(root, 'HEAD'));
    }
    const workspace = this.commit && now.over(this.commit.diskFor(now), this.earlier);
    this.earlier = workspace?.documents;
    return workspace;
  }

  private stampIn(root: string): string {
    const folder = this.gitFolder ?? pathIn(root, '.git');
    return HEAD_FILES.map((name) => attempt(() => statSync(pathIn(folder, name)).mtimeMs)).join();
  }

  private moveTo(root: string, id: string | undefined): void {
    if (id === this.commit?.id) return;
    this.commit = id === undefined ? undefined : new Commit(root, id);
    this.earlier = undefined;
  }
}
