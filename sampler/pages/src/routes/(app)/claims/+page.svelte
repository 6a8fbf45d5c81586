<script lang="ts">
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { formatTime } from '$lib/i18n/format';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import SearchBox from '$lib/ui/SearchBox.svelte';
  import { getParam } from '$lib/url-state';
  import DomainLink from '$sampler/DomainLink.svelte';
  import { api } from '$sampler/api';
  import { claims } from '$sampler/messages/lists';
  import { samplerShell } from '$sampler/messages/shell';
  import { terms } from '$sampler/messages/vocabulary';
  import PageHeading from '$sampler/PageHeading.svelte';

  const keyword = $derived(getParam('keyword'));
  const list = new PagedList('claims', (query) => api.endpoint('/claims', { query: { keyword, ...query } }));

  function timeLeft(expiresAt: string): string {
    const seconds = Math.max(0, Math.floor((Date.parse(expiresAt) - (list.loadedAt ?? Date.now())) / 1000));
    const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
    return hours > 0 ? claims.hours({ hours, minutes }) : claims.minutes({ minutes, seconds: seconds % 60 });
  }
</script>

<PageHeading title={samplerShell.claims()} hint={claims.hint()} resource={list} />
<div class="row"><SearchBox label={terms.search()} /></div>
<ListPanel
  title={samplerShell.claims()}
  hideTitle
  {list}
  key={({ domain }) => domain}
  empty={keyword ? terms.noMatch() : claims.none()}
>
  {#snippet head()}
    <th>{terms.domain()}</th>
    <th>{claims.claimant()}</th>
    <th class="number">{claims.left()}</th>
    <th>{claims.claimed()}</th>
    <th>{claims.expires()}</th>
  {/snippet}
  {#snippet row(claim)}
    <td class="text"><DomainLink domain={claim.domain} /></td>
    <td class="text">{claim.claimant}</td>
    <td class="number">{timeLeft(claim.expires_at)}</td>
    <td class="muted">{formatTime(claim.claimed_at)}</td>
    <td class="muted">{formatTime(claim.expires_at)}</td>
  {/snippet}
</ListPanel>
