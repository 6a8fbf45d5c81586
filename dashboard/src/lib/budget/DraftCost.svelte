<!-- @component Says so when the draft adds tasks. Publishing does not wait for it. -->
<script lang="ts">
  import { forecastOf, ON_DEMAND } from '$lib/api/budget';
  import { Resource } from '$lib/api/resource.svelte';
  import { forecast as text } from '$lib/messages/forecast';
  import Notice from '$lib/ui/Notice.svelte';
  import { draftCostOf } from './draft-cost';
  import { budgetPath } from './views';

  let { packageId }: { packageId: string } = $props();
  const forecast = new Resource(() => forecastOf(packageId), ON_DEMAND);
  const cost = $derived(forecast.data && draftCostOf(forecast.data));
</script>

{#if cost && cost.added > 0}
  <Notice tone={cost.tone}>{cost.text} <a href={budgetPath(packageId, 'forecast')}>{text.see()}</a></Notice>
{/if}
