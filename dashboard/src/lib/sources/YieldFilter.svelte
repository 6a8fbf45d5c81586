<!-- @component The filter by videos ingested, for sources and packages alike; read it with `getYieldFilter`. -->
<script lang="ts">
  import { yields } from '$lib/messages/lists';
  import FilterSelect from '$lib/ui/FilterSelect.svelte';
  import { setParams } from '$lib/url-state';
  import { getYieldFilter, YIELD_NAMES, YIELDS } from './list-view';

  const filter = $derived(getYieldFilter());

  function nameOf(name: keyof typeof YIELDS): string {
    const choice = YIELDS[name];
    const days = choice.yield_days;
    if (!('max_ingested_count' in choice)) return yields.some({ days });
    const count = choice.max_ingested_count;
    return count === 0 ? yields.none({ days }) : yields.atMost({ days, count });
  }
</script>

<FilterSelect label={yields.label()} param="yield" values={YIELD_NAMES} name={nameOf} />
{#if filter.max_ingested_count !== undefined && filter.yield_days}
  <label class="row small">
    <input
      type="checkbox"
      checked={filter.include_new}
      onchange={({ currentTarget }) => setParams({ include_new: currentTarget.checked ? 'true' : undefined })}
    />
    {yields.includeNew({ days: filter.yield_days })}
  </label>
{/if}

<style>
  label {
    flex-wrap: nowrap;
    gap: 4px;
    cursor: pointer;
  }
</style>
