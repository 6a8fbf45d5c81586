<script lang="ts">
  import type { ExploreLabels } from '$core/contracts/explore';
  import ValueName from '$lib/explore/ValueName.svelte';
  import { RANKED_DIMENSIONS, toggleFilter, type Filters, type RankedDimension } from '$lib/explore/view';
  import { labelOf, type ValueLabel } from '$lib/explore/wording';
  import { dimensionNames, explore } from '$lib/messages/explore';
  import Button from '$lib/ui/Button.svelte';
  import Chip from '$lib/ui/Chip.svelte';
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
      <Chip
        name={dimensionNames[dimension]()}
        action={explore.removeFilter()}
        onclick={() => show({ filters: toggleFilter(filters, dimension, value) })}
      >
        <ValueName of={name} />
      </Chip>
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
</style>
