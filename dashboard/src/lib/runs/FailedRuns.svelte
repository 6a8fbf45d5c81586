<!-- @component The latest failed runs of a package or a source, also those that left no report. Nothing while there are none. -->
<script lang="ts">
  import type { RunFilters } from '$core/contracts/runs';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { UNHURRIED } from '$lib/api/resource.svelte';
  import { runList as text } from '$lib/messages/run-list';
  import Button from '$lib/ui/Button.svelte';
  import { runsPath } from './paths';
  import RunList from './RunList.svelte';

  // Few enough to stand above a package's figures.
  const PAGE_SIZE = 5;

  let { filter }: { filter: Pick<RunFilters, 'package_id' | 'source_id' | 'from' | 'to'> } = $props();
  const list = new PagedList(
    'failures',
    ({ page_token }) =>
      api.endpoint('/runs', { query: { ...filter, status: 'failed', page_token, page_size: PAGE_SIZE } }),
    UNHURRIED,
  );
  // The Runs page opens on the last week, which these failures may be older than.
  const from = $derived(filter.from ?? list.data?.items.at(-1)?.business_day);
</script>

{#if list.error || list.hasPrevious || list.data?.items.length}
  <RunList title={text.failedRuns()} hint={text.hint()} {list}>
    {#snippet actions()}
      <Button href={runsPath({ status: 'failed', ...filter, from })}>{text.seeAll()}</Button>
    {/snippet}
  </RunList>
{/if}
