<script lang="ts" module>
  import { locale } from '$lib/i18n/locale';
  import type { Result } from '$lib/sql/result';

  export interface Answer {
    /** The query as it was run. */
    text: string;
    arrow: Blob;
    result: Result;
    seconds: number;
  }
</script>

<script lang="ts">
  import { Action } from '$lib/api/action.svelte';
  import { api, ApiError } from '$lib/api/client';
  import { describeError } from '$lib/api/describe-error';
  import { sql, sqlFailures } from '$lib/messages/sql';
  import { saveFile } from '$lib/save-file';
  import QuickChart from '$lib/sql/QuickChart.svelte';
  import ResultTable from '$lib/sql/ResultTable.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import { getChoice } from '$lib/url-state';

  const VIEWS = ['table', 'bar', 'line'] as const;
  const FORMATS = [
    { format: 'csv', label: 'CSV', file: 'query.csv' },
    { format: 'xlsx', label: 'xlsx', file: 'query.xlsx' },
    { format: 'arrow', label: 'Arrow', file: 'query.arrows' },
  ] as const;

  let { answer, failure, running, text }: { answer?: Answer; failure: unknown; running: boolean; text: string } =
    $props();

  const downloading = new Action();
  const view = $derived(getChoice('view', VIEWS));
  const hint = $derived(
    answer &&
      sql.summary({ count: answer.result.rowCount, seconds: answer.seconds.toFixed(2) }) +
        (answer.text === text ? '' : ` · ${sql.earlierQuery()}`),
  );
  const refusal = $derived(failure instanceof ApiError ? failure : undefined);
  const known = $derived(Object.entries(sqlFailures).find(([code]) => code === refusal?.code)?.[1]);
  const isWorded = $derived(!known || Boolean(refusal?.faults.length));

  async function download({ text, arrow }: Answer, { format, file }: (typeof FORMATS)[number]) {
    saveFile(
      format === 'arrow'
        ? arrow
        : await api.postForFile('/sql', { query: { language: locale.current }, body: { query: text, format } }),
      file,
    );
  }
</script>

<Card title={sql.result()} {hint} flush>
  {#snippet actions()}
    {#if answer}
      {const shown = $derived(answer)}
      <Choice label={sql.view()} param="view" values={VIEWS} name={(value) => sql[value]()} />
      <div>
        {#each FORMATS as one (one.format)}
          <Button
            variant="quiet"
            aria-label={sql.download({ format: one.label })}
            busy={downloading.busy}
            onclick={() => downloading.run({ call: () => download(shown, one) })}
          >
            ↓ {one.label}
          </Button>
        {/each}
      </div>
    {/if}
  {/snippet}

  <div aria-busy={running} class={{ running }}>
    {#if failure}
      <div class="notice">
        <Notice tone="bad">
          <strong>{(known ?? sqlFailures.other)()}</strong>
          {#if isWorded}<p>{describeError(failure)}</p>{/if}
          {#if refusal?.code === 'SQL_ERROR'}
            <details open={!isWorded}>
              <summary class="small">{sql.engineText()}</summary>
              <code>{refusal.message}</code>
            </details>
          {/if}
        </Notice>
      </div>
    {:else if !answer}
      <Empty title={running ? sql.running() : sql.notRun()} />
    {:else if answer.result.rowCount === 0}
      <Empty title={sql.noRows()} />
    {:else}
      {const { result } = $derived(answer)}
      {#if result.truncated}
        <div class="notice"><Notice tone="warn">{sql.truncated({ count: result.rowCount })}</Notice></div>
      {/if}
      {#key result}
        {#if view === 'table'}<ResultTable {result} />{:else}<QuickChart {result} kind={view} />{/if}
      {/key}
    {/if}
  </div>
</Card>

<style>
  .running {
    opacity: 0.55;
  }
  .notice {
    padding: 0 var(--inset) var(--gap);
  }
  summary {
    cursor: pointer;
  }
  p,
  details {
    margin-top: 4px;
  }
  code {
    display: block;
    margin-top: 4px;
    white-space: pre-wrap;
  }
</style>
