import { onDestroy } from 'svelte';
import { businessDayOf } from '$core/calendar';
import { resultNameOf } from '$core/result-name';
import { Action } from '$lib/api/action.svelte';
import { api, ApiError } from '$lib/api/client';
import { locale } from '$lib/i18n/locale';
import { sql } from '$lib/messages/sql';
import { saveFile } from '$lib/save-file';
import type { Answer } from './answer';

export const FORMAT_LABELS = { csv: 'CSV', xlsx: 'xlsx', arrow: 'Arrow', parquet: 'Parquet', ndjson: 'NDJSON' };
export type Format = keyof typeof FORMAT_LABELS;

interface Wanted {
  answer: Answer;
  format: Format;
  views: string[];
  savedName?: string;
}

/** Downloads one result at a time: as it is on the page, or with `whole` all of its rows. It outlasts the answer. */
export class Downloader {
  readonly whole: boolean;
  readonly action = new Action();
  making = $state<Format>();
  megabytes = $state(0);
  #stop?: AbortController;

  constructor({ whole = false } = {}) {
    this.whole = whole;
    // Nobody could cancel it afterwards, and it would keep one of the server's few places for exports.
    onDestroy(() => this.cancel());
  }

  start(wanted: Wanted): void {
    void this.action.run({ call: () => this.#download(wanted) });
  }

  cancel(): void {
    this.#stop?.abort();
  }

  /** The browser is handed the file only once it is complete, so a failure halfway leaves none. */
  async #download({ answer, format, views, savedName }: Wanted): Promise<void> {
    const truncated = answer.result.truncated && !this.whole;
    const day = businessDayOf(Date.now());
    const name = resultNameOf({ query: answer.request.query, views, savedName, day, truncated });
    const { signal } = (this.#stop = new AbortController());
    this.making = format;
    this.megabytes = 0;
    try {
      saveFile(await this.#fetch(answer, format, signal), `${name}.${format === 'arrow' ? 'arrows' : format}`);
    } catch (error) {
      if (!signal.aborted) throw error instanceof ApiError ? error : new Error(sql.downloadBroken());
    } finally {
      this.making = undefined;
    }
  }

  async #fetch({ request, arrow }: Answer, format: Format, signal: AbortSignal): Promise<Blob> {
    if (format === 'xlsx' || (format === 'csv' && !this.whole))
      return api.postForFile('/sql', { query: { language: locale.current }, body: { ...request, format } });
    if (format === 'arrow' && !this.whole) return arrow;
    return api.postForFile('/sql:export', { body: { ...request, format }, signal }, (bytes) => {
      this.megabytes = Math.floor(bytes / 1e5) / 10;
    });
  }
}
