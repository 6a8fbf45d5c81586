<!-- @component A measure's value. An unknown count is "not reported", and a rate of nothing is a dash. -->
<script lang="ts">
  import type { ExploreMeasure } from '$core/figures';
  import { formatRate } from '$lib/i18n/format';
  import Count from '$lib/ui/Count.svelte';

  let { measure, value }: { measure: ExploreMeasure; value: number | null } = $props();
</script>

{#if measure === 'ingest_rate'}{formatRate(value)}{:else}<Count {value} />{/if}
