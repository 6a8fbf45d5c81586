export type NamedMutex = <Result>(name: string, work: () => Promise<Result>) => Promise<Result>;

/** Runs work that shares a name one at a time, in the order it came, within this process. */
export function createNamedMutex(): NamedMutex {
  const tails = new Map<string, Promise<unknown>>();
  return (name, work) => {
    const result = (tails.get(name) ?? Promise.resolve()).then(work);
    const tail = result
      .catch(() => undefined)
      .then(() => {
        if (tails.get(name) === tail) tails.delete(name);
      });
    tails.set(name, tail);
    return result;
  };
}
