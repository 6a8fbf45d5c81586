/** Rejects if the work takes longer, though it may go on. */
export function inTime<Result>(work: Promise<Result>, limitMs: number): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`No answer within ${limitMs} ms`)), limitMs);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** A question to a store that may hang. Callers share a running one, so that they do not pile up behind it. */
export function boundedCheck<Result>(ask: () => Promise<Result>, limitMs: number): () => Promise<Result> {
  let running: Promise<Result> | undefined;
  return () => inTime((running ??= ask().finally(() => (running = undefined))), limitMs);
}
