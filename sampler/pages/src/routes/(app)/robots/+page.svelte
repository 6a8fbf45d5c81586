<script lang="ts">
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { formatCount, formatTime } from '$lib/i18n/format';
  import Badge from '$lib/ui/Badge.svelte';
  import Disclosure from '$lib/ui/Disclosure.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import SearchBox from '$lib/ui/SearchBox.svelte';
  import { getParam } from '$lib/url-state';
  import { api } from '$sampler/api';
  import { robots, robotsAccess } from '$sampler/messages/lists';
  import { samplerShell } from '$sampler/messages/shell';
  import { terms } from '$sampler/messages/vocabulary';
  import PageHeading from '$sampler/PageHeading.svelte';
  import RobotsDetail from './RobotsDetail.svelte';

  const TONES = { rules: 'accent', allow_all: 'neutral', disallow_all: 'warn' } as const;

  const keyword = $derived(getParam('keyword'));
  const list = new PagedList('robots', (query) => api.endpoint('/robots', { query: { keyword, ...query } }));
  // A search for a whole name, as from a domain's page, opens its row.
  let open = $derived(keyword);
</script>

<PageHeading title={samplerShell.robots()} hint={robots.hint()} resource={list} />
<div class="row"><SearchBox label={terms.search()} /></div>
<ListPanel
  title={samplerShell.robots()}
  hideTitle
  {list}
  key={({ domain }) => domain}
  isOpen={({ domain }) => domain === open}
  empty={keyword ? terms.noMatch() : robots.none()}
>
  {#snippet head()}
    <th>{terms.domain()}</th>
    <th>{robots.access()}</th>
    <th class="number">{terms.status()}</th>
    <th class="number">{robots.rules()}</th>
    <th class="number">{robots.sitemaps()}</th>
    <th>{robots.fetched()}</th>
  {/snippet}
  {#snippet row(copy)}
    {const isOpen = $derived(copy.domain === open)}
    <td><Disclosure label={copy.domain} open={isOpen} onclick={() => (open = isOpen ? undefined : copy.domain)} /></td>
    <td><Badge tone={TONES[copy.access]}>{robotsAccess[copy.access]()}</Badge></td>
    <td class="number">{copy.status ?? terms.noAnswer()}</td>
    <td class="number">{formatCount(copy.rule_count)}</td>
    <td class="number">{formatCount(copy.sitemap_count)}</td>
    <td class="muted">{formatTime(copy.fetched_at)}</td>
  {/snippet}
  {#snippet detail({ domain })}<RobotsDetail {domain} />{/snippet}
</ListPanel>
