<!-- @component A rate with its confidence interval and the counts behind it. -->
<script lang="ts">
  import type { Rate } from '$contracts/calibration';
  import { formatCount, formatRate } from '$lib/i18n/format';

  let { of }: { of: Rate } = $props();
</script>

{formatRate(of.rate)}
{#if of.rate !== null}
  <div class="muted">{formatRate(of.low)}–{formatRate(of.high)} · {formatCount(of.count)}/{formatCount(of.total)}</div>
{/if}

<style>
  div {
    font-size: 0.75rem;
  }
</style>
