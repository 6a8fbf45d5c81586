<script lang="ts">
  import { api } from '$lib/api/client';
  import { Resource, UNHURRIED } from '$lib/api/resource.svelte';
  import { setUpdatedAt } from '$lib/explore/answer.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { shell } from '$lib/messages/shell';
  import Freshness from '$lib/ui/Freshness.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import Explorer from './Explorer.svelte';

  // The only thing that is polled often. It also says what "today" is, which the browser's clock may not know.
  const age = new Resource(() => api.endpoint('/overview/freshness'), UNHURRIED);
  setUpdatedAt(() => age.data?.updated_at);

  const now = $derived(formatTime(age.data?.now ?? null));
  const today = $derived(now.slice(0, 10));
  const hour = $derived(now.slice(11, 13));
</script>

<PageTitle title={shell.explore()} />
{#if age.data}
  <Explorer {today} {hour}><Freshness resource={age} updatedAt={age.data.updated_at} /></Explorer>
{:else}
  <h1>{shell.explore()}</h1>
  <Loaded resource={age} height={420}><!-- Once it has loaded, the page takes its place. --><span></span></Loaded>
{/if}
