<script lang="ts">
  import type { DayRange } from '$core/calendar';
  import { scopeOf, type Scope } from '$lib/explore/scope';
  import type { ExploreView } from '$lib/explore/view';
  import { comparisons, explore } from '$lib/messages/explore';
  import type { RangePreset } from '$lib/range-presets';
  import DayRangeInputs from '$lib/ui/DayRangeInputs.svelte';
  import RangePicker from '$lib/ui/RangePicker.svelte';
  import { show } from './location';

  let { view, scope }: { view: ExploreView; scope: Scope } = $props();

  const preset = $derived(typeof view.range === 'string' ? view.range : undefined);
  const chosen = $derived(typeof view.compare === 'string' ? undefined : view.compare);

  // Typing a date changes it with each key, which should not fill the history.
  const changeRange = (range: RangePreset | DayRange) =>
    show({ range, interval: null }, { replaceState: !preset && typeof range !== 'string' });

  function changeComparison(choice: string) {
    const before = scopeOf({ ...view, compare: 'before' }, scope.today).compare ?? scope.range;
    show({ compare: choice === 'before' || choice === 'none' ? choice : before });
  }
</script>

<div class="row controls">
  <RangePicker allPresets range={scope.range} today={scope.today} {preset} onchange={changeRange} />
  <div class="row">
    <select
      class="small"
      aria-label={explore.comparison()}
      value={chosen ? 'chosen' : view.compare}
      onchange={(event) => changeComparison(event.currentTarget.value)}
    >
      {#each ['before', 'chosen', 'none'] as const as choice (choice)}
        <option value={choice}>{comparisons[choice]()}</option>
      {/each}
    </select>
    {#if chosen}
      <DayRangeInputs
        range={chosen}
        labels={{ from: explore.compareFrom(), to: explore.compareTo() }}
        onchange={(end, day) => day && show({ compare: { ...chosen, [end]: day } }, { replaceState: true })}
      />
    {/if}
  </div>
</div>

<style>
  .controls {
    column-gap: 20px;
  }
  select {
    font-weight: 500;
  }
</style>
