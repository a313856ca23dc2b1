export interface LoggingOptions {
  /** What sends the requests. By default, the global `fetch`. */
  fetch?: typeof fetch;
  /** Told when a call could not be logged. By default, the first failure becomes a warning of the process. */
  onError?: (error: unknown) => void;
}

/**
 * A `fetch` that appends each request to a model, with its response, to a request log for Context Profiler.
 * It passes a stream on as it arrives, logs no headers, and never fails a call because logging failed.
 */
export declare function loggingFetch(file?: string, options?: LoggingOptions): typeof fetch;
