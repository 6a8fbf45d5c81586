<script lang="ts">
  import { watchFreshness } from '$lib/explore/answer.svelte';
  import { shell } from '$lib/messages/shell';
  import Freshness from '$lib/ui/Freshness.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import Explorer from './Explorer.svelte';

  const clock = watchFreshness();
  const { age } = clock;
</script>

<PageTitle title={shell.explore()} />
{#if age.data}
  <Explorer today={clock.today} hour={clock.hour}>
    <Freshness resource={age} updatedAt={age.data.updated_at} />
  </Explorer>
{:else}
  <h1>{shell.explore()}</h1>
  <Loaded resource={age} height={420}><!-- Once it has loaded, the page takes its place. --><span></span></Loaded>
{/if}
