<!-- @component Sets `from` and `to` in the URL. `range` is the one that the server answered for. -->
<script lang="ts">
  import { addDays, businessDayOf, type BusinessDay, type DayRange } from '$core/calendar';
  import { common } from '$lib/messages/common';
  import { rangeNames } from '$lib/messages/ranges';
  import { RANGE_PRESETS, rangeOfPreset, type RangePreset } from '$lib/range-presets';
  import { getDayRange, hrefWith, setParams } from '$lib/url-state';
  import DayRangeInputs from './DayRangeInputs.svelte';
  import Tabs from './Tabs.svelte';

  interface Props {
    range: DayRange | undefined;
    defaultDays?: 7 | 30;
    /** Offers every preset from today to last quarter in a list, in place of the three tabs. */
    allPresets?: boolean;
    /** The server's day, where the page knows it. */
    today?: BusinessDay;
    /** For a page that keeps a preset by its name: the one in force, and what to do with a choice. */
    preset?: RangePreset;
    onchange?: (choice: RangePreset | DayRange) => void;
  }
  let { range, defaultDays = 7, allPresets = false, today: serverDay, preset, onchange }: Props = $props();

  const asked = $derived(onchange ? { from: range?.from, to: range?.to } : getDayRange());
  const shown = $derived({ from: asked.from ?? range?.from, to: asked.to ?? range?.to });
  const today = $derived(serverDay ?? (range && !asked.to ? range.to : businessDayOf(Date.now())));
  const tabs = $derived(
    [7, 30, 90].map((days) => {
      const from = days === defaultDays ? undefined : addDays(today, 1 - days);
      const current = !asked.to && asked.from === from;
      return { label: common.lastDays({ days }), href: hrefWith({ from, to: undefined }), current };
    }),
  );

  function isShown(name: RangePreset): boolean {
    const { from, to } = rangeOfPreset(name, today);
    return from === shown.from && to === shown.to;
  }
  const selected = $derived(onchange ? preset : RANGE_PRESETS.find(isShown));

  function choose(name: RangePreset) {
    if (onchange) return onchange(name);
    const { from, to } = rangeOfPreset(name, today);
    void setParams({ from, to: to === today ? undefined : to });
  }

  function change(end: keyof DayRange, day: BusinessDay) {
    if (!onchange) void setParams({ [end]: day }, { replaceState: true });
    else if (range && day) onchange({ ...range, [end]: day });
  }
</script>

<div class="row">
  {#if allPresets}
    <select
      class="small"
      aria-label={common.dateRange()}
      value={selected ?? ''}
      onchange={(event) => choose(event.currentTarget.value as RangePreset)}
    >
      {#each RANGE_PRESETS as name (name)}<option value={name}>{rangeNames[name]()}</option>{/each}
      <option value="" disabled>{rangeNames.custom()}</option>
    </select>
  {:else}
    <Tabs variant="segmented" label={common.dateRange()} {tabs} />
  {/if}
  <DayRangeInputs range={shown} labels={{ from: common.from(), to: common.to() }} onchange={change} />
</div>

<style>
  select {
    font-weight: 500;
  }
</style>
