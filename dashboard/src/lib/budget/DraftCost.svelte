<!-- @component Says so when the draft adds tasks. Publishing does not wait for it. -->
<script lang="ts">
  import { api } from '$lib/api/client';
  import { ON_DEMAND, Resource } from '$lib/api/resource.svelte';
  import { forecast as text } from '$lib/messages/forecast';
  import Notice from '$lib/ui/Notice.svelte';
  import { draftCostOf } from './draft-cost';
  import { budgetPath } from './views';

  let { packageId }: { packageId: string } = $props();
  const forecast = new Resource(
    () => api.endpoint('/strategy-packages/{package_id}/forecast', { path: { package_id: packageId } }),
    ON_DEMAND,
  );
  const cost = $derived(forecast.data && draftCostOf(forecast.data));
</script>

{#if cost && cost.added > 0}
  <Notice tone={cost.tone}>{cost.text} <a href={budgetPath(packageId, 'forecast')}>{text.see()}</a></Notice>
{/if}
