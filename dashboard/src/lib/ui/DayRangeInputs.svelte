<!-- @component A field for each end of a range. One that is cleared gives an empty day. -->
<script lang="ts">
  import { FIRST_BUSINESS_DAY, LAST_BUSINESS_DAY, type BusinessDay, type DayRange } from '$core/calendar';

  interface Props {
    range: Partial<DayRange>;
    labels: Record<keyof DayRange, string>;
    onchange: (end: keyof DayRange, day: BusinessDay) => void;
  }
  let { range, labels, onchange }: Props = $props();
</script>

<div class="row small">
  {#each ['from', 'to'] as const as end (end)}
    <!-- A year that is still being typed is not valid yet. -->
    <input
      type="date"
      aria-label={labels[end]}
      min={FIRST_BUSINESS_DAY}
      max={LAST_BUSINESS_DAY}
      value={range[end]}
      onchange={({ currentTarget }) => currentTarget.validity.valid && onchange(end, currentTarget.value)}
    />
  {/each}
</div>

<style>
  input {
    padding: 5px 8px;
    border-color: var(--border);
  }
</style>
