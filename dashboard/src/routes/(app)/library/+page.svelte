<script lang="ts">
  import type { LibraryVideo } from '$core/contracts/library';
  import { api } from '$lib/api/client';
  import { PagedList, type PageQuery } from '$lib/api/paged-list.svelte';
  import { DRILL_DOWN, ON_DEMAND, Resource } from '$lib/api/resource.svelte';
  import { library } from '$lib/messages/library';
  import DataAge from '$lib/monitoring/DataAge.svelte';
  import { can } from '$lib/permissions';
  import Button from '$lib/ui/Button.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import ExportDialog from './ExportDialog.svelte';
  import FilterBar from './FilterBar.svelte';
  import LibraryList from './LibraryList.svelte';
  import NewVideos from './NewVideos.svelte';
  import Totals from './Totals.svelte';
  import { getFilters, getOrdering } from './view';

  const filters = $derived(getFilters());
  const locate = (page: PageQuery) => api.endpoint('/library', { query: { ...filters, ...getOrdering(), ...page } });
  // The list holds still, so that no card moves under the pointer. Its twin watches for what would change it.
  const list = new PagedList<LibraryVideo>('videos', locate, ON_DEMAND);
  const latest = new PagedList<LibraryVideo>(
    'videos',
    (page) => (list.data && !list.outdated ? locate(page) : null),
    DRILL_DOWN,
  );
  const totals = new Resource(() => api.endpoint('/library:totals', { query: filters }), DRILL_DOWN);
  const listed = new Resource(() => api.endpoint('/strategy-packages', { query: { page_size: 1000 } }), ON_DEMAND);
  const packages = $derived(listed.data?.items ?? []);
  const count = $derived(totals.outdated ? 0 : (totals.data?.video_count ?? 0));

  const mayHaveSamples = $derived(packages.some(({ is_sample }) => is_sample));
  const samples = new Resource(
    () => (mayHaveSamples ? api.endpoint('/library:totals', { query: { ...filters, is_sample: 'true' } }) : null),
    DRILL_DOWN,
  );
  const hasSamples = $derived(
    Boolean(list.data?.items.some(({ is_sample }) => is_sample) || (mayHaveSamples && samples.data?.video_count)),
  );
  let isExporting = $state(false);
</script>

<PageTitle title={library.title()} />
<div class="stack">
  <div class="row spread">
    <div>
      <h1>{library.title()}</h1>
      <p class="muted">{library.hint()}</p>
    </div>
    <div class="row">
      <DataAge resource={totals} />
      <Button href="/library/blocked">{library.blocked()}</Button>
      {#if can('export')}
        <Button disabled={count === 0} onclick={() => (isExporting = true)}>{library.export()}</Button>
      {/if}
    </div>
  </div>
  <FilterBar {filters} {packages} />
  <!-- A filter that is refused fails both, and the list says why. -->
  {#if !(totals.error && list.error)}<Totals resource={totals} {hasSamples} />{/if}
  <div>
    <NewVideos {list} {latest} />
    <div class="stack"><LibraryList {list} {filters} /></div>
  </div>
</div>
{#if isExporting}<ExportDialog {count} onclose={() => (isExporting = false)} />{/if}
