<script lang="ts">
  import type { SqlChart } from '$core/contracts/sql';
  import { sql } from '$lib/messages/sql';
  import Empty from '$lib/ui/Empty.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import { drawQuickChart, MAX_CHART_ROWS, MAX_CHART_SERIES, pointsOf } from './quick-chart';
  import type { Result, ResultColumn } from './result';

  interface Props {
    result: Result;
    chart: SqlChart;
    height?: number;
    onchoose?: (change: Partial<Omit<SqlChart, 'kind'>>) => void;
  }
  let { result, chart, height = 340, onchoose }: Props = $props();
  let width = $state(0);

  const named = (name: string | undefined, among: ResultColumn[]) => among.find((column) => column.name === name);
  const numbers = $derived(result.columns.filter((column) => column.kind === 'number'));
  const x = $derived(named(chart.x, result.columns) ?? result.columns[0]);
  const y = $derived(named(chart.y, numbers) ?? numbers.find((column) => column !== x) ?? numbers[0]);
  const by = $derived(named(chart.by, result.columns));
  const gone = $derived([chart.x, chart.y, chart.by].filter((name) => name && !named(name, result.columns)));
</script>

{#snippet picker(param: 'x' | 'y' | 'by', among: ResultColumn[], current?: ResultColumn)}
  <label class="small">
    <span class="muted">{sql[param]()}</span>
    <select
      value={current?.name ?? ''}
      onchange={(event) => onchoose?.({ [param]: event.currentTarget.value || undefined })}
    >
      {#if param === 'by'}<option value="">{sql.none()}</option>{/if}
      {#each among as { name } (name)}<option value={name}>{name}</option>{/each}
    </select>
  </label>
{/snippet}

{#if x && y}
  {const { points, colors } = $derived(pointsOf({ x, y, by }, result.rowCount))}
  {const count = $derived(points.filter(({ value }) => value !== null).length)}
  <div class="stack chart">
    {#if onchoose}
      <div class="row">
        {@render picker('x', result.columns, x)}{@render picker('y', numbers, y)}{@render picker(
          'by',
          result.columns,
          by,
        )}
      </div>
    {:else if gone.length > 0}
      <Notice tone="warn">{sql.columnsGone({ names: gone.join(', ') })}</Notice>
    {/if}
    <div role="img" aria-label={sql.chartOf({ x: x.name, y: y.name })} bind:clientWidth={width}>
      {#if width > 0 && count > 0}
        <div
          aria-hidden="true"
          {@attach (box) => box.replaceChildren(drawQuickChart(chart.kind, { x, y }, points, width, height))}
        ></div>
      {/if}
    </div>
    <ul class="row small muted">
      {#each colors as [group, color] (group)}
        <li class="truncate"><span class="swatch" style:background={color}></span> {group}</li>
      {/each}
    </ul>
    {#if count < result.rowCount}
      <p class="small muted">
        {sql.partlyDrawn({ count, total: result.rowCount, rows: MAX_CHART_ROWS, series: MAX_CHART_SERIES })}
      </p>
    {/if}
  </div>
{:else}
  <Empty title={sql.noNumbers()} />
{/if}

<style>
  .chart {
    padding: 4px var(--inset) var(--inset);
  }
  .row {
    gap: 8px 16px;
  }
  select,
  li {
    max-width: 14rem;
  }
  select {
    margin-left: 4px;
  }
</style>
