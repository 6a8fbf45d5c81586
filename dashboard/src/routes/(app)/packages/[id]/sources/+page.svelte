<script lang="ts">
  import { api } from '$lib/api/client';
  import { Resource, UNHURRIED } from '$lib/api/resource.svelte';
  import RevisedDays from '$lib/charts/RevisedDays.svelte';
  import { getOpenPackage } from '$lib/packages/context';
  import FiguresBySource from '$lib/sources/FiguresBySource.svelte';
  import SourceBrowser from '$lib/sources/SourceBrowser.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import RangePicker from '$lib/ui/RangePicker.svelte';
  import { getDayRange } from '$lib/url-state';

  const open = getOpenPackage();
  // Only the server knows the days that an open end stands for.
  const metrics = new Resource(
    () =>
      api.endpoint('/strategy-packages/{package_id}/metrics', { path: { package_id: open.id }, query: getDayRange() }),
    UNHURRIED,
  );
  const hasRange = $derived(Object.values(getDayRange()).some(Boolean));
</script>

<RangePicker range={metrics.outdated ? undefined : metrics.data} />
<RevisedDays packageId={open.id} range={getDayRange()} />
<!-- The lists below have the figures of the last 7 days. -->
{#if hasRange}
  <Loaded resource={metrics}>
    {#snippet children(range)}<FiguresBySource packageId={open.id} {range} />{/snippet}
  </Loaded>
{/if}
<SourceBrowser pack={open.current} />
