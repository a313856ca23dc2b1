import { fileNameOf } from '../../basics/file-name';
import { remember } from '../../basics/remember';
import { MAIN_THREAD, type TraceBuilder } from './builder';
import { Conversation } from './conversation';

/** For a trace with a file for each agent. The first file that is asked for is the main agent's. */
export class FileThreads {
  private readonly byFile = new Map<string, Conversation>();

  constructor(private readonly builder: TraceBuilder) {}

  of(file: string, title = 'Sub-agent'): Conversation {
    return remember(this.byFile, file, () => {
      const id = fileNameOf(file).replace(/\..*/, '');
      return new Conversation(
        this.builder,
        this.byFile.size === 0 ? MAIN_THREAD : { id, parentId: MAIN_THREAD.id, title },
      );
    });
  }
}
