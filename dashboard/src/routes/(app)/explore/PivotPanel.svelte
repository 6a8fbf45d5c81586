<script lang="ts">
  import { DIMENSION_NAMES, EXPLORE_LIMITS, type Dimension } from '$core/figures';
  import { watchExplore } from '$lib/explore/answer.svelte';
  import PivotTable from '$lib/explore/PivotTable.svelte';
  import { pivotRequest, type Scope } from '$lib/explore/scope';
  import { measureName } from '$lib/explore/wording';
  import { dimensionNames, explore } from '$lib/messages/explore';
  import Empty from '$lib/ui/Empty.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import { show } from './location';

  const AXES = ['rows', 'subrows', 'columns'] as const;
  type Axis = (typeof AXES)[number];

  let { scope }: { scope: Scope } = $props();
  const answer = watchExplore(() => scope, pivotRequest);

  /** A dimension that another axis has changes places with this one's. */
  function place(axis: Axis, dimension: Dimension | null) {
    const holder = AXES.find((other) => dimension && scope.pivot[other] === dimension) ?? axis;
    show({ pivot: { ...scope.pivot, [holder]: scope.pivot[axis], [axis]: dimension } });
  }

  // An empty axis has nothing to give in exchange.
  const choicesOf = (axis: Axis) =>
    DIMENSION_NAMES.filter((name) => scope.pivot[axis] ?? !Object.values(scope.pivot).includes(name));
</script>

<Panel
  title={explore.pivotTitle({ measure: measureName(scope.measure) })}
  resource={answer.resource}
  isEmpty={({ row_count }) => row_count === 0}
  empty={explore.noRuns()}
  flush
>
  {#snippet actions()}
    {#each AXES as axis (axis)}
      <label class="row small">
        <span class="muted">{explore[axis]()}</span>
        <select
          value={scope.pivot[axis] ?? ''}
          onchange={(event) => place(axis, (event.currentTarget.value as Dimension | '') || null)}
        >
          {#if axis === 'subrows'}<option value="">{explore.nothing()}</option>{/if}
          {#each choicesOf(axis) as name (name)}<option value={name}>{dimensionNames[name]()}</option>{/each}
        </select>
      </label>
    {/each}
  {/snippet}
  {#snippet children(data)}
    {#if data.rows.at(-1)?.is_other}
      <Empty
        title={explore.tooManyCells()}
        hint={explore.tooManyCellsHint({ count: data.row_count, max: EXPLORE_LIMITS.rows })}
      />
    {:else}
      <PivotTable scope={answer.scope} {data} />
    {/if}
  {/snippet}
</Panel>

<style>
  label {
    margin-right: 6px;
  }
</style>
