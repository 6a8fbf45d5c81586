<!-- @component What each source brought a package in some days, largest first. The rows add up to the last one. -->
<script lang="ts">
  import type { DayRange } from '$core/calendar';
  import type { ExploreFigures } from '$core/contracts/explore';
  import { api } from '$lib/api/client';
  import { Resource, UNHURRIED } from '$lib/api/resource.svelte';
  import { formatCount, formatDay, formatRate, formatShare } from '$lib/i18n/format';
  import { bySource } from '$lib/messages/by-source';
  import { common } from '$lib/messages/common';
  import { daily } from '$lib/messages/daily';
  import { videos } from '$lib/messages/videos';
  import { platforms, terms } from '$lib/messages/vocabulary';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import Table from '$lib/ui/Table.svelte';
  import { getOption, setParams } from '$lib/url-state';
  import { sourceVideosPath } from '$lib/videos/video-paths';

  const LIMITS = [10, 100, 1000] as const;
  const MEASURES = ['candidate_count', 'ingested_count', 'ingest_rate', 'run_count', 'failed_run_count'] as const;

  interface Props {
    packageId: string;
    range: DayRange;
    rankBy?: 'ingested_count' | 'candidate_count';
  }
  let { packageId, range, rankBy = 'ingested_count' }: Props = $props();

  const { from, to } = $derived(range);
  const limit = $derived(getOption('top', LIMITS) ?? LIMITS[0]);
  const resource = new Resource(
    () =>
      api.postEndpoint('/explore', {
        body: {
          measures: [...MEASURES],
          dimensions: ['source_id'],
          filters: { package_id: [packageId] },
          from,
          to,
          sort: { by: rankBy, direction: 'desc', of: 'value' },
          limit,
        },
      }),
    UNHURRIED,
  );
  const title = $derived(
    bySource.title({ days: from === to ? formatDay(from) : `${formatDay(from)} – ${formatDay(to)}` }),
  );
  const nextLimit = $derived((resource.data?.row_count ?? 0) > limit ? LIMITS.find((one) => one > limit) : undefined);
  const show = (top?: number) => setParams({ top: top?.toString() }, { inPlace: true });
</script>

{#snippet figures(of: ExploreFigures, total: ExploreFigures)}
  <td class="number">{formatCount(of.candidate_count ?? 0)}</td>
  <td class="number"><b>{formatCount(of.ingested_count ?? 0)}</b></td>
  <td class="number">{formatShare(of.ingested_count ?? 0, total.ingested_count ?? 0)}</td>
  <td class="number">{formatRate(of.ingest_rate ?? null)}</td>
  <td class="number">{formatCount(of.run_count ?? 0)}</td>
  <td class="number">{formatCount(of.failed_run_count ?? 0)}</td>
{/snippet}

<Panel
  {title}
  hint={bySource.hint()}
  {resource}
  isEmpty={({ rows }) => rows.length === 0}
  empty={bySource.none()}
  flush
>
  {#snippet actions()}
    {#if limit > LIMITS[0]}<Button variant="quiet" onclick={() => show()}>{bySource.fewer()}</Button>{/if}
    {#if nextLimit}<Button onclick={() => show(nextLimit)}>{bySource.more()}</Button>{/if}
  {/snippet}
  {#snippet children({ rows, total, labels, row_count })}
    <Table label={title} {rows} key={(one) => one.source_id ?? ''}>
      {#snippet head()}
        <th>{videos.source()}</th>
        <th class="number">{terms.fetched()}</th>
        <th class="number">{terms.ingested()}</th>
        <th class="number">{bySource.share()}</th>
        <th class="number">{terms.ingestRate()}</th>
        <th class="number">{daily.runs()}</th>
        <th class="number">{bySource.failedRuns()}</th>
      {/snippet}
      {#snippet row(one)}
        {const source_id = $derived(one.source_id ?? '')}
        {const source = $derived(labels.source_id[source_id])}
        <td class="text">
          {#if one.is_other}
            <span class="muted">{common.otherCount({ count: row_count - (rows.length - 1) })}</span>
          {:else if source}
            <a href={sourceVideosPath({ ...source, source_id }, { from, to })}>{source.label}</a>
            {#if source.is_deleted}<Badge>{videos.deleted()}</Badge>{/if}
            <div class="muted">{platforms[source.platform]()} · {videos[source.source_type]()}</div>
          {:else}
            <code>{source_id}</code>
          {/if}
        </td>
        {@render figures(one, total)}
      {/snippet}
      {#snippet foot()}
        <td>{common.total()}</td>
        {@render figures(total, total)}
      {/snippet}
    </Table>
  {/snippet}
</Panel>

<style>
  b {
    font-weight: 600;
  }
</style>
