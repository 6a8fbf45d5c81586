<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { ExploreLabels } from '$core/contracts/explore';
  import ValueName from '$lib/explore/ValueName.svelte';
  import { RANKED_DIMENSIONS, toggleFilter, type Filters, type RankedDimension } from '$lib/explore/view';
  import { labelOf, type ValueLabel } from '$lib/explore/wording';
  import { dimensionNames, explore } from '$lib/messages/explore';
  import Button from '$lib/ui/Button.svelte';
  import { show } from './location';

  let { filters, labels, isLoading }: { filters: Filters; labels: ExploreLabels | undefined; isLoading: boolean } =
    $props();

  /** The name of a package or source that was just picked comes with the next answer. */
  function nameOf(dimension: RankedDimension, value: string): ValueLabel {
    const name = labelOf(dimension, value, labels);
    return isLoading && dimension.endsWith('_id') && name.label === value ? { label: '…' } : name;
  }

  const chips = $derived(
    RANKED_DIMENSIONS.flatMap((dimension) =>
      (filters[dimension] ?? []).map((value) => ({ dimension, value, name: nameOf(dimension, value) })),
    ),
  );
</script>

{#if chips.length > 0}
  <div class="row small" role="group" aria-label={explore.filters()}>
    {#each chips as { dimension, value, name } (`${dimension} ${value}`)}
      <button type="button" onclick={() => show({ filters: toggleFilter(filters, dimension, value) })}>
        <span class="visually-hidden">{explore.removeFilter()}</span>
        <span class="dimension">{dimensionNames[dimension]()}</span>
        <ValueName of={name} />
        <X size={14} />
      </button>
    {/each}
    <Button variant="quiet" onclick={() => show({ filters: {} })}>{explore.clearFilters()}</Button>
  </div>
{/if}

<style>
  /* The filters explain every figure below them, so they follow the page down. */
  div {
    position: sticky;
    top: 0;
    z-index: 4;
    max-height: 30vh;
    margin: -6px -3px;
    padding: 6px 3px;
    overflow-y: auto;
    background: var(--page);
  }
  button {
    position: relative;
    display: flex;
    align-items: center;
    gap: 6px;
    max-width: min(26rem, 100%);
    padding: 4px 8px 4px 12px;
    border: 1px solid color-mix(in srgb, var(--accent) 30%, transparent);
    border-radius: 99px;
    background: var(--accent-soft);
    font-weight: 500;
    cursor: pointer;
  }
  button:hover {
    border-color: var(--accent);
  }
  .dimension,
  button > :global(svg) {
    flex: none;
    color: var(--accent);
  }
</style>
