import { asObject, type JsonObject } from '../../basics/json';
import type { Format } from './format';
import type { RunChoice } from './run-choice';

/** How a format's records show which session they are of. */
export interface SessionMarks {
  /** Given each record in order. Empty where the record goes on with the session before it. */
  sessionOf(record: JsonObject): string;
  isReply(record: JsonObject): boolean;
}

interface Run {
  /** From 1. */
  number: number;
  hasReply: boolean;
}

/** Reads sessions that were joined in one file as separate runs. */
export function bySession(format: Format, createMarks: () => SessionMarks): Format {
  return {
    ...format,
    createReader(builder, host) {
      const reader = format.createReader(builder, host);
      const runs = new SessionRuns(builder.runs, createMarks());
      return {
        ...reader,
        read(record) {
          const isSideFile = record.source.file !== builder.trace.file;
          if (isSideFile || builder.runs.takes(runs.numberOf(asObject(record.value)), record.source))
            reader.read(record);
        },
      };
    },
  };
}

class SessionRuns {
  private readonly bySession = new Map<string, Run>();
  private newest: Run = { number: 1, hasReply: false };
  private current = this.newest;
  private session = '';

  constructor(
    private readonly choice: RunChoice,
    private readonly marks: SessionMarks,
  ) {}

  numberOf(record: JsonObject): number {
    const session = this.marks.sessionOf(record);
    if (session && session !== this.session) this.enter(session);
    if (!this.current.hasReply && this.marks.isReply(record)) {
      this.current.hasReply = true;
      this.choice.offer(this.current, `Session ${this.session}`);
    }
    return this.current.number;
  }

  /** A session in which the model never answered is no run, so the next one takes its place. */
  private enter(session: string): void {
    const known = this.bySession.get(session);
    if (!known && this.newest.hasReply) this.newest = { number: this.newest.number + 1, hasReply: false };
    this.current = known ?? this.newest;
    this.bySession.set(session, this.current);
    this.session = session;
  }
}
