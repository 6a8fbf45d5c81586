<!-- @component Sets `from` and `to` in the URL. `range` is the one that the server answered for. -->
<script lang="ts">
  import { addDays, businessDayOf, FIRST_BUSINESS_DAY, type DayRange } from '$core/calendar';
  import { common } from '$lib/messages/common';
  import { getDayRange, hrefWith, setParams } from '$lib/url-state';
  import Tabs from './Tabs.svelte';

  let { range, defaultDays = 7 }: { range: DayRange | undefined; defaultDays?: 7 | 30 } = $props();

  const asked = $derived(getDayRange());
  const today = $derived(range && !asked.to ? range.to : businessDayOf(Date.now()));
  const tabs = $derived(
    [7, 30, 90].map((days) => {
      const from = days === defaultDays ? undefined : addDays(today, 1 - days);
      const current = !asked.to && asked.from === from;
      return { label: common.lastDays({ days }), href: hrefWith({ from, to: undefined }), current };
    }),
  );

  function change(end: keyof DayRange, input: HTMLInputElement) {
    // A year that is still being typed is not valid yet.
    if (input.validity.valid) void setParams({ [end]: input.value }, { replaceState: true });
  }
</script>

<div class="row">
  <Tabs variant="segmented" label={common.dateRange()} {tabs} />
  <div class="row small">
    {#each ['from', 'to'] as const as end (end)}
      <input
        type="date"
        aria-label={common[end]()}
        min={FIRST_BUSINESS_DAY}
        value={asked[end] ?? range?.[end]}
        onchange={(event) => change(end, event.currentTarget)}
      />
    {/each}
  </div>
</div>

<style>
  input {
    padding: 5px 8px;
    border-color: var(--border);
  }
</style>
