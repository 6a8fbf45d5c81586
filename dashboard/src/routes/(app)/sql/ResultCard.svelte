<script lang="ts">
  import { ApiError } from '$lib/api/client';
  import { describeError } from '$lib/api/describe-error';
  import { common } from '$lib/messages/common';
  import { sql, sqlFailures } from '$lib/messages/sql';
  import ResultView from '$lib/sql/ResultView.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import { setParams } from '$lib/url-state';
  import type { Answer } from './answer';
  import { Downloader, FORMAT_LABELS } from './downloader.svelte';
  import Downloads from './Downloads.svelte';
  import type { OpenQuery } from './open-query.svelte';

  const VIEWS = ['table', 'bar', 'line'] as const;

  interface Props {
    query: OpenQuery;
    answer?: Answer;
    failure: unknown;
    running: boolean;
    /** The names of the analysts' views. */
    views: string[];
  }
  let { query, answer, failure, running, views }: Props = $props();

  const shownRows = new Downloader();
  const allRows = new Downloader({ whole: true });

  function changeSince({ request }: Answer) {
    if (request.query !== query.text) return sql.earlierQuery();
    return JSON.stringify(request.parameters) !== JSON.stringify(query.read.parameters) && sql.earlierValues();
  }

  const hint = $derived(
    answer &&
      [sql.summary({ count: answer.result.rowCount, seconds: answer.seconds.toFixed(2) }), changeSince(answer)]
        .filter(Boolean)
        .join(' · '),
  );
  const refusal = $derived(failure instanceof ApiError ? failure : undefined);
  const known = $derived(Object.entries(sqlFailures).find(([code]) => code === refusal?.code)?.[1]);
  const isWorded = $derived(!known || Boolean(refusal?.faults.length));
</script>

<Card title={sql.result()} {hint} flush>
  {#snippet actions()}
    {#if answer}
      <Choice label={sql.view()} param="view" values={VIEWS} name={(value) => sql[value]()} />
      <Downloads downloader={shownRows} {answer} {views} savedName={query.saved?.name} />
    {/if}
  {/snippet}

  {#if allRows.making}
    <div class="notice row spread">
      <span role="status">
        {sql.downloading({ format: FORMAT_LABELS[allRows.making], megabytes: allRows.megabytes })}
      </span>
      <Button onclick={() => allRows.cancel()}>{common.cancel()}</Button>
    </div>
  {/if}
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
    {:else}
      {const { result } = $derived(answer)}
      {#if result.truncated}
        <div class="notice">
          <Notice tone="warn">
            <div class="row spread">
              {sql.truncated({ count: result.rowCount })}
              <Downloads downloader={allRows} {answer} {views} savedName={query.saved?.name} />
            </div>
          </Notice>
        </div>
      {/if}
      {#key result}
        <ResultView {result} chart={query.chart} onchoose={(change) => setParams(change, { replaceState: true })} />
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
