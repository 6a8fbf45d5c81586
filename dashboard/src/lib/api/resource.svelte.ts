import { untrack } from 'svelte';
import { loadRecent, type Endpoint } from './client';

const REFRESH_MS = 2000;

/** For answers that cost the server more than the core figures do, and change less. */
export const UNHURRIED = { refreshMs: 5000 };
/** Drill-downs read far more than a figure does, so they are refreshed less often. */
export const DRILL_DOWN = { refreshMs: 10_000 };
/** For answers that may take the server a second. They load on opening, on a change and after an action. */
export const ON_DEMAND = { refreshMs: false } as const;

// eslint-disable-next-line svelte/prefer-svelte-reactivity -- nothing is drawn from it
const mounted = new Set<Resource<unknown>>();

/** Reloads all that is on the page, as after a change. */
export async function refreshAll(): Promise<void> {
  await Promise.all([...mounted].map((resource) => resource.refresh()));
}

/**
 * The answer of a GET, kept fresh while its component is mounted and the tab is visible. It reloads when the state
 * that `locate` reads changes, and loads nothing while that gives `null`. Old data stays through a reload or a failure.
 */
export class Resource<Data> {
  data = $state.raw<Data>();
  error = $state.raw<unknown>();
  loadedAt = $state<number>();

  readonly #locate: () => Endpoint<Data> | null;
  readonly #refreshMs: number | false;
  #loadedPath = $state<string>();
  #fingerprint?: string;
  #request?: AbortController;
  #refreshing?: Promise<void>;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(locate: () => Endpoint<Data> | null, { refreshMs = REFRESH_MS }: { refreshMs?: number | false } = {}) {
    const path = $derived(locate());
    this.#locate = () => path;
    this.#refreshMs = refreshMs;

    $effect(() => {
      if (path === null) return;
      const catchUp = () => void (refreshMs !== false && !document.hidden && this.refresh());
      // A failure belongs to the path before, such as a draft that has just been discarded.
      this.error = undefined;
      mounted.add(this);
      document.addEventListener('visibilitychange', catchUp);
      untrack(() => void this.refresh());
      return () => {
        mounted.delete(this);
        document.removeEventListener('visibilitychange', catchUp);
        this.#cancel();
      };
    });
  }

  /** Whether `data` still answers an earlier filter or page. */
  get outdated(): boolean {
    return this.data !== undefined && this.#loadedPath !== this.#locate();
  }

  /** The answer is computed after this call, so it shows every change made before. */
  async refresh(): Promise<void> {
    this.#refreshing = this.#load(0);
    // A later refresh aborts this one, and brings the answer in its place.
    let awaited: Promise<void> | undefined;
    while (awaited !== this.#refreshing) await (awaited = this.#refreshing);
  }

  async #load(maxAgeMs: number): Promise<void> {
    const path = this.#locate();
    if (path === null) return;
    this.#cancel();
    const { signal } = (this.#request = new AbortController());
    let ageMs = 0;
    try {
      const answer = await loadRecent(path, maxAgeMs, signal);
      ageMs = answer.ageMs;
      if (!signal.aborted) this.#accept(path, answer.data);
    } catch (error) {
      if (!signal.aborted) this.error = error;
    }
    const everyMs = this.#refreshMs;
    // An action may ask for a refresh after its page has gone, when nothing would end the polling.
    if (signal.aborted || everyMs === false || !mounted.has(this)) return;
    // Counted from when the answer was made, so tabs fall into step, and sharing makes none of them older.
    this.#timer = setTimeout(() => void (document.hidden || this.#load(everyMs)), everyMs - ageMs);
  }

  #accept(path: string, data: Data): void {
    // An unchanged answer redraws nothing.
    const fingerprint = JSON.stringify(data);
    if (fingerprint !== this.#fingerprint) this.data = data;
    this.#fingerprint = fingerprint;
    this.#loadedPath = path;
    this.error = undefined;
    this.loadedAt = Date.now();
  }

  #cancel(): void {
    clearTimeout(this.#timer);
    this.#request?.abort();
  }
}
