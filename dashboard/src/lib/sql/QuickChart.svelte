<script lang="ts">
  import { sql } from '$lib/messages/sql';
  import Empty from '$lib/ui/Empty.svelte';
  import { getParam, setParams } from '$lib/url-state';
  import { drawQuickChart, MAX_CHART_ROWS, MAX_CHART_SERIES, pointsOf } from './quick-chart';
  import type { Result, ResultColumn } from './result';

  let { result, kind }: { result: Result; kind: 'bar' | 'line' } = $props();
  let width = $state(0);

  const chosen = (param: string, among: ResultColumn[]) => among.find(({ name }) => name === getParam(param));
  const numbers = $derived(result.columns.filter((column) => column.kind === 'number'));
  const x = $derived(chosen('x', result.columns) ?? result.columns[0]);
  const y = $derived(chosen('y', numbers) ?? numbers.find((column) => column !== x) ?? numbers[0]);
  const by = $derived(chosen('by', result.columns));
</script>

{#snippet picker(param: 'x' | 'y' | 'by', among: ResultColumn[], current?: ResultColumn)}
  <label class="small">
    <span class="muted">{sql[param]()}</span>
    <select
      value={current?.name ?? ''}
      onchange={(event) => setParams({ [param]: event.currentTarget.value }, { replaceState: true })}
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
    <div class="row">
      {@render picker('x', result.columns, x)}{@render picker('y', numbers, y)}{@render picker(
        'by',
        result.columns,
        by,
      )}
    </div>
    <div role="img" aria-label={sql.chartOf({ x: x.name, y: y.name })} bind:clientWidth={width}>
      {#if width > 0 && count > 0}
        <div
          aria-hidden="true"
          {@attach (box) => box.replaceChildren(drawQuickChart(kind, { x, y }, points, width))}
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
