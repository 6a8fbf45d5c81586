<!-- @component The filter by state, with how many of the otherwise matching sources are in each. -->
<script lang="ts">
  import { SOURCE_STATES, type SourceFilter, type SourceStateName } from '$core/contracts/sources';
  import { api } from '$lib/api/client';
  import { Resource, UNHURRIED } from '$lib/api/resource.svelte';
  import { formatCount } from '$lib/i18n/format';
  import { sources, sourceStates } from '$lib/messages/sources';
  import { terms } from '$lib/messages/vocabulary';
  import { can } from '$lib/permissions';
  import Tabs from '$lib/ui/Tabs.svelte';
  import { hrefWith } from '$lib/url-state';

  let { filter }: { filter: SourceFilter } = $props();

  const counts = new Resource(() => {
    const { state, ...query } = filter;
    return api.endpoint('/sources/state-counts', { query });
  }, UNHURRIED);

  function tab(state: SourceStateName | undefined, name: string, count: number | null | undefined) {
    const label = typeof count === 'number' ? `${name} ${formatCount(count)}` : name;
    return { label, href: hrefWith({ state }), current: state === filter.state };
  }
  const tabs = $derived([
    tab(undefined, sources.allStates(), counts.data?.source_count),
    ...SOURCE_STATES.filter((state) => state !== 'deleted').map((state) =>
      tab(state, sourceStates[state](), counts.data?.by_state[state]),
    ),
  ]);
</script>

<div class="row">
  <Tabs variant="segmented" label={terms.status()} {tabs} />
  <!-- Apart from the others, which add up to the first. -->
  {#if can('audit')}
    <Tabs
      variant="segmented"
      label={sources.deleted()}
      tabs={[tab('deleted', sourceStates.deleted(), counts.data?.deleted_count)]}
    />
  {/if}
</div>
