/** `giveUp` ends the wait for a turn, with its reason. It does not stop work that has begun. */
export type NamedMutex = <Result>(name: string, work: () => Promise<Result>, giveUp?: AbortSignal) => Promise<Result>;

interface Line {
  running: number;
  waiting: Set<() => void>;
}

/** Runs work that shares a name one at a time, or `atOnce` at a time, in the order it came, within this process. */
export function createNamedMutex(atOnce = 1): NamedMutex {
  const lines = new Map<string, Line>();
  return async (name, work, giveUp) => {
    const line = lines.get(name) ?? { running: 0, waiting: new Set() };
    lines.set(name, line);
    if (line.running < atOnce) line.running++;
    else await waitIn(line, giveUp);
    try {
      return await work();
    } finally {
      const [next] = line.waiting;
      if (next) next();
      else if (--line.running === 0) lines.delete(name);
    }
  };
}

function waitIn({ waiting }: Line, giveUp: AbortSignal | undefined): Promise<void> {
  giveUp?.throwIfAborted();
  return new Promise((resolve, reject) => {
    function leave(): void {
      waiting.delete(enter);
      reject(giveUp?.reason as Error);
    }
    function enter(): void {
      waiting.delete(enter);
      giveUp?.removeEventListener('abort', leave);
      resolve();
    }
    waiting.add(enter);
    giveUp?.addEventListener('abort', leave, { once: true });
  });
}
