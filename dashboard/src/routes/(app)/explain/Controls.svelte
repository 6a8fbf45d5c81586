<!-- @component The package and the two ranges, all in the URL. `answered` is what the server made of them. -->
<script lang="ts">
  import { businessDayOf, type DayRange } from '$core/calendar';
  import type { Explanation } from '$core/contracts/explain';
  import { common } from '$lib/messages/common';
  import { explainText as text } from '$lib/messages/explain';
  import { terms } from '$lib/messages/vocabulary';
  import { RANGE_PRESETS, rangeOfPreset, type RangePreset } from '$lib/range-presets';
  import DayRangeInputs from '$lib/ui/DayRangeInputs.svelte';
  import RangePicker from '$lib/ui/RangePicker.svelte';
  import { getParam, hrefWith, setParams } from '$lib/url-state';

  interface Props {
    answered: Explanation | undefined;
    packages: { package_id: string; name: string; is_sample: boolean }[];
  }
  let { answered, packages }: Props = $props();

  const JUST_BEFORE = { compare_from: undefined, compare_to: undefined };

  // Left open, the range ends on the server's today, unless it was cut to match the comparison.
  const today = $derived(answered && !answered.until && !getParam('to') ? answered.to : businessDayOf(Date.now()));
  const range = $derived({
    from: getParam('from') ?? answered?.from ?? '',
    to: getParam('to') ?? (answered ? today : ''),
  });
  const compare = $derived({
    from: getParam('compare_from') ?? answered?.compare.from,
    to: getParam('compare_to') ?? answered?.compare.to,
  });

  function isShown(preset: RangePreset): boolean {
    const { from, to } = rangeOfPreset(preset, today);
    return from === range.from && to === range.to;
  }

  // A comparison that was chosen for one range says nothing of another.
  function chooseRange(choice: RangePreset | DayRange) {
    const isPreset = typeof choice === 'string';
    const { from, to } = isPreset ? rangeOfPreset(choice, today) : choice;
    void setParams({ from, to: to === today ? undefined : to, ...JUST_BEFORE }, { replaceState: !isPreset });
  }
</script>

<div class="row controls">
  <select
    class="small"
    aria-label={terms.package()}
    value={getParam('package_id') ?? ''}
    onchange={({ currentTarget }) => setParams({ package_id: currentTarget.value })}
  >
    <option value="">{text.allPackages()}</option>
    {#each packages as { package_id, name, is_sample } (package_id)}
      <option value={package_id}>{is_sample ? common.sampleLabel({ name }) : name}</option>
    {/each}
  </select>
  <RangePicker {range} allPresets {today} preset={RANGE_PRESETS.find(isShown)} onchange={chooseRange} />
  <div class="row small">
    <span class="muted">{text.against()}</span>
    <DayRangeInputs
      range={compare}
      labels={{ from: text.compareFrom(), to: text.compareTo() }}
      onchange={(end, day) => setParams({ [`compare_${end}`]: day }, { replaceState: true })}
    />
    {#if getParam('compare_from') ?? getParam('compare_to')}<a href={hrefWith(JUST_BEFORE)}>{text.justBefore()}</a>{/if}
  </div>
</div>

<style>
  .controls {
    column-gap: 12px;
  }
  select {
    max-width: min(16rem, 100%);
    font-weight: 500;
  }
</style>
