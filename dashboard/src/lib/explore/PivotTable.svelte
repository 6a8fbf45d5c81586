<!-- @component The view's measure by two or three dimensions, with totals. The larger a cell, the darker. -->
<script lang="ts">
  import type { Explore } from '$core/contracts/explore';
  import type { Dimension } from '$core/figures';
  import { common } from '$lib/messages/common';
  import { dimensionNames, explore } from '$lib/messages/explore';
  import Delta from '$lib/ui/Delta.svelte';
  import Table from '$lib/ui/Table.svelte';
  import Figure from './Figure.svelte';
  import { pivotOf, type Heading, type PivotLine } from './pivot';
  import { pivotDimensions, type Scope } from './scope';
  import ValueName from './ValueName.svelte';
  import { deltaOf, labelOf } from './wording';

  const DARKEST_PERCENT = 34;

  let { scope, data }: { scope: Scope; data: Explore } = $props();

  const measure = $derived(scope.measure);
  const pivot = $derived(pivotOf(scope, data.rows));
  const rowDimensions = $derived(pivotDimensions(scope).slice(0, -1));
  const largest = $derived(Math.max(...pivot.lines.map(({ cells }) => Math.max(...cells.map((cell) => cell ?? 0)))));

  function nameOf(heading: Heading, dimension: Dimension, index = 0) {
    if ('otherCount' in heading) return { label: index ? '' : common.otherCount({ count: heading.otherCount }) };
    const value = heading.values[index] ?? '';
    const name = labelOf(dimension, value, data.labels);
    return dimension === 'business_day' && value === data.unfinished_day
      ? { ...name, detail: explore.periodUnfinished() }
      : name;
  }
</script>

{#snippet figures({ cells, total, previous }: PivotLine, isShaded: boolean)}
  <td class="number total"><Figure {measure} value={total} /></td>
  {#if data.compare}
    <td class="number"><Delta value={total} {previous} {...deltaOf(measure)} /></td>
  {/if}
  {#each cells as value, index (index)}
    <td class="number cell" style:--shade="{isShaded && value ? (DARKEST_PERCENT * value) / largest : 0}%">
      <span class={{ muted: !value }}>
        <Figure {measure} value={value === undefined && measure !== 'ingest_rate' ? 0 : (value ?? null)} />
      </span>
    </td>
  {/each}
{/snippet}

<Table label={explore.pivot()} rows={pivot.lines}>
  {#snippet head()}
    {#each rowDimensions as dimension (dimension)}<th>{dimensionNames[dimension]()}</th>{/each}
    <th class="number">{explore.total()}</th>
    {#if data.compare}<th class="number">{explore.change()}</th>{/if}
    {#each pivot.columns as heading, index (index)}
      <th class="number"><div class="column"><ValueName of={nameOf(heading, scope.pivot.columns)} /></div></th>
    {/each}
  {/snippet}
  {#snippet row(line)}
    {#each rowDimensions as dimension, index (dimension)}
      <td class="text"><div class="label"><ValueName of={nameOf(line.heading, dimension, index)} /></div></td>
    {/each}
    {@render figures(line, true)}
  {/snippet}
  {#snippet foot()}
    <td>{explore.total()}</td>
    {#if scope.pivot.subrows}<td></td>{/if}
    {@render figures(pivot.total, false)}
  {/snippet}
</Table>

<style>
  /* The names stay in view while the table scrolls sideways. */
  :is(th, td):first-child {
    position: sticky;
    left: 0;
    z-index: 1;
    background: var(--surface);
  }
  .label {
    max-width: min(18rem, 32vw);
  }
  .column {
    display: inline-block;
    max-width: 12rem;
    vertical-align: bottom;
  }
  .total {
    font-weight: 600;
  }
  .cell {
    background: color-mix(in srgb, var(--series-0) var(--shade), transparent);
  }
</style>
