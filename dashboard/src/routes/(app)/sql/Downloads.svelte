<!-- @component Buttons that download a result: as it is on the page, or with `whole` all of its rows. -->
<script lang="ts">
  import { onDestroy } from 'svelte';
  import { businessDayOf } from '$core/calendar';
  import { resultNameOf } from '$core/result-name';
  import { Action } from '$lib/api/action.svelte';
  import { api, ApiError } from '$lib/api/client';
  import { locale } from '$lib/i18n/locale';
  import { common } from '$lib/messages/common';
  import { sql } from '$lib/messages/sql';
  import { saveFile } from '$lib/save-file';
  import Button from '$lib/ui/Button.svelte';
  import type { Answer } from './ResultCard.svelte';

  const LABELS = { csv: 'CSV', xlsx: 'xlsx', arrow: 'Arrow', parquet: 'Parquet', ndjson: 'NDJSON' };
  type Format = keyof typeof LABELS;

  interface Props {
    answer: Answer;
    views: string[];
    savedName?: string;
    whole?: boolean;
  }
  let { answer, views, savedName, whole = false }: Props = $props();

  const action = new Action();
  let making = $state.raw<{ format: Format; stop: AbortController }>();
  let megabytes = $state(0);
  // Nobody could cancel it afterwards, and it would keep one of the server's few places for exports.
  onDestroy(() => making?.stop.abort());
  // An export is never cut short, and has no row of totals.
  const isLikeExport = $derived(!answer.result.truncated && !answer.result.totals);
  const formats: Format[] = $derived(
    whole
      ? ['parquet', 'csv', 'arrow', 'ndjson']
      : ['csv', 'xlsx', 'arrow', ...(isLikeExport ? (['parquet'] as const) : [])],
  );

  async function fetchFile(format: Format, signal: AbortSignal): Promise<Blob> {
    const { request, arrow } = answer;
    if (format === 'xlsx' || (format === 'csv' && !whole))
      return api.postForFile('/sql', { query: { language: locale.current }, body: { ...request, format } });
    if (format === 'arrow' && !whole) return arrow;
    return api.postForFile('/sql:export', { body: { ...request, format }, signal }, (bytes) => {
      megabytes = Math.floor(bytes / 1e5) / 10;
    });
  }

  /** The browser is handed the file only once it is complete, so a failure halfway leaves none. */
  async function download(format: Format) {
    const { request, result } = answer;
    const day = businessDayOf(Date.now());
    const name = resultNameOf({ query: request.query, views, savedName, day, truncated: result.truncated && !whole });
    const stop = new AbortController();
    making = { format, stop };
    megabytes = 0;
    try {
      saveFile(await fetchFile(format, stop.signal), `${name}.${format === 'arrow' ? 'arrows' : format}`);
    } catch (error) {
      if (!stop.signal.aborted) throw error instanceof ApiError ? error : new Error(sql.downloadBroken());
    } finally {
      making = undefined;
    }
  }
</script>

<div class={{ row: whole }}>
  {#if whole && making}
    <span role="status">{sql.downloading({ format: LABELS[making.format], megabytes })}</span>
    <Button onclick={() => making?.stop.abort()}>{common.cancel()}</Button>
  {:else}
    {#if whole}<span>{sql.allRows()}</span>{/if}
    {#each formats as format (format)}
      <Button
        variant={whole ? 'secondary' : 'quiet'}
        aria-label={(whole ? sql.downloadAll : sql.download)({ format: LABELS[format] })}
        busy={action.busy}
        onclick={() => action.run({ call: () => download(format) })}
      >
        ↓ {LABELS[format]}
      </Button>
    {/each}
  {/if}
</div>
