<script lang="ts">
  import type { PolicyStatus, SourceType } from '$core/vocabulary';
  import { sourcesOf } from '$lib/api/packages';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { formatCount, formatRate, formatTime } from '$lib/i18n/format';
  import { sources } from '$lib/messages/sources';
  import { periodName, platforms, priorities, sourceStatuses, sourceTypes, terms } from '$lib/messages/vocabulary';
  import Badge from '$lib/ui/Badge.svelte';
  import ExternalLink from '$lib/ui/ExternalLink.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import type { Tone } from '$lib/ui/tone';

  const TONES: Partial<Record<PolicyStatus, Tone>> = { pending: 'accent', active: 'good', error: 'bad' };

  let { packageId, type }: { packageId: string; type: SourceType } = $props();
  // svelte-ignore state_referenced_locally (the page keys each list by its type)
  const list = new PagedList(type, (query) => sourcesOf(packageId, type, query));
</script>

<ListPanel
  title={sourceTypes[type]()}
  {list}
  key={(source) => source.source_id}
  empty={type === 'query' ? sources.noQueries() : sources.noAccounts()}
>
  {#snippet head()}
    <th>{type === 'query' ? sources.queryText() : sources.account()}</th>
    <th>{terms.status()}</th>
    <th>{sources.period()}</th>
    <th>{sources.priority()}</th>
    <th>{sources.nextRun()}</th>
    <th class="number">{sources.lowYieldRuns()}</th>
    <th class="number">{terms.fetched7d()}</th>
    <th class="number">{terms.ingested7d()}</th>
    <th class="number">{terms.ingestedYesterday()}</th>
    <th class="number">{terms.ingestRate()}</th>
  {/snippet}
  {#snippet row(source)}
    <td class="text">
      <strong>
        {#if source.source_type === 'query'}{source.query_text}{:else}<ExternalLink
            url={source.account_url}
            label={source.account_name}
          />{/if}
      </strong>
      <div class="muted">
        {platforms[source.platform]()} · {source.category_l1} / {source.category_l2} / {source.category_l3}
      </div>
    </td>
    <td><Badge tone={TONES[source.status]}>{sourceStatuses[source.status]()}</Badge></td>
    <td>{periodName(source.schedule_period)}</td>
    <td>{priorities[source.priority]()}</td>
    <td class="muted">{formatTime(source.next_run_at)}</td>
    <td class="number">{formatCount(source.consecutive_low_yield_runs)}</td>
    <td class="number">{formatCount(source.candidate_count_7d)}</td>
    <td class="number">{formatCount(source.ingested_count_7d)}</td>
    <td class="number">{formatCount(source.ingested_count_yesterday)}</td>
    <td class="number">{formatRate(source.ingest_rate_7d)}</td>
  {/snippet}
</ListPanel>

<style>
  strong {
    font-size: 0.875rem;
    font-weight: 550;
  }
</style>
