import PQueue from 'p-queue';
import { untrack } from 'svelte';
import type { DayRange } from '$core/calendar';
import { api, ApiError } from '$lib/api/client';
import { readResult, type Result } from '$lib/sql/result';

/** A browser has six connections to a server, and the rest of the page needs some. */
const running = new PQueue({ concurrency: 3 });
const PAUSES_WHEN_BUSY_MS = [1000, 2000, 4000, 8000];

interface TileRequest {
  path: { board_id: string; tile_id: string };
  days: DayRange;
}

async function run({ path, days }: TileRequest, signal: AbortSignal, pauses = PAUSES_WHEN_BUSY_MS): Promise<Result> {
  try {
    const body = { ...days, format: 'arrow' } as const;
    const file = await api.postForFile('/boards/{board_id}/tiles/{tile_id}/run', { path, body, signal });
    return readResult(await file.arrayBuffer());
  } catch (error) {
    if (!(error instanceof ApiError && error.code === 'SQL_BUSY') || pauses.length === 0) throw error;
    await new Promise((resolve) => setTimeout(resolve, pauses[0]));
    return run({ path, days }, signal, pauses.slice(1));
  }
}

/**
 * A SQL tile's result. It is no `Resource`, which reloads after every action: each run is an audited query, so it runs
 * only when the text of `getKey` changes, and not while that is null.
 */
export class TileResult {
  data = $state.raw<Result>();
  error = $state.raw<unknown>();
  outdated = $state(false);
  loadedAt = $state<number>();

  readonly #getRequest: () => TileRequest;
  #request?: AbortController;

  constructor(getKey: () => string | null, getRequest: () => TileRequest) {
    this.#getRequest = getRequest;
    const key = $derived(getKey());
    $effect(() => {
      if (key === null) return;
      untrack(() => void this.refresh());
      return () => this.#request?.abort();
    });
  }

  async refresh(): Promise<void> {
    this.#request?.abort();
    const { signal } = (this.#request = new AbortController());
    const request = this.#getRequest();
    [this.error, this.outdated] = [undefined, true];
    try {
      const result = await running.add(() => run(request, signal), { signal });
      if (!signal.aborted) [this.data, this.outdated, this.loadedAt] = [result, false, Date.now()];
    } catch (error) {
      if (!signal.aborted) [this.error, this.loadedAt] = [error, undefined];
    }
  }
}
