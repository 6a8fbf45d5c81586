import { fromStore, writable } from 'svelte/store';

/** A reactive choice that this browser remembers. Where storage is forbidden it lasts until the page closes. */
export function preference<Value extends string>(name: string, values: readonly Value[], fallback: Value) {
  const key = `crawlbook.${name}`;
  const stored = unlessForbidden(() => localStorage.getItem(key));
  const state = fromStore(writable(values.find((value) => value === stored) ?? fallback));
  return {
    get current(): Value {
      return state.current;
    },
    set current(value: Value) {
      state.current = value;
      unlessForbidden(() => localStorage.setItem(key, value));
    },
  };
}

function unlessForbidden<Result>(useStorage: () => Result): Result | undefined {
  try {
    return useStorage();
  } catch {
    return undefined;
  }
}
