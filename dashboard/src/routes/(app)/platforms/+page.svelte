<script lang="ts">
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { shell } from '$lib/messages/shell';
  import { can } from '$lib/permissions';
  import Freshness from '$lib/ui/Freshness.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import ForecastPanel from './ForecastPanel.svelte';
  import PlatformCard from './PlatformCard.svelte';
  import RevertCard from './RevertCard.svelte';

  const resource = new Resource(() => api.endpoint('/platforms'));
</script>

<PageTitle title={shell.platforms()} />
<div class="row spread">
  <h1>{shell.platforms()}</h1>
  <Freshness {resource} />
</div>
<Loaded {resource} height={300}>
  {#snippet children({ items })}
    <div class="cards">
      {#each items as status (status.platform)}<PlatformCard {status} />{/each}
    </div>
  {/snippet}
</Loaded>
<ForecastPanel />
{#if can('intervene')}<RevertCard />{/if}

<style>
  .cards {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr));
    gap: var(--gap);
  }
</style>
