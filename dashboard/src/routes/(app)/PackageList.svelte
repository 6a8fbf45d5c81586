<script lang="ts">
  import type { ListedPackage } from '$core/contracts/packages';
  import type { PagedList } from '$lib/api/paged-list.svelte';
  import Sparkline from '$lib/charts/Sparkline.svelte';
  import { formatCount, formatRate, formatTime } from '$lib/i18n/format';
  import { attentionReasons, overview } from '$lib/messages/overview';
  import { terms } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import StatusBadge from '$lib/packages/StatusBadge.svelte';
  import { packagePath } from '$lib/paths';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import SearchBox from '$lib/ui/SearchBox.svelte';
  import { getParam, setParams } from '$lib/url-state';

  interface Props {
    list: PagedList<ListedPackage>;
    category: string | undefined;
    colorOf: (id: string) => string | undefined;
  }
  let { list, category, colorOf }: Props = $props();
</script>

<ListPanel
  title={overview.packages()}
  hint={category && overview.packagesIn({ name: category })}
  {list}
  key={(pack) => pack.package_id}
  empty={overview.noMatch()}
>
  {#snippet actions()}
    <SearchBox label={overview.search()} param="keyword" />
    <label class="row small">
      <input
        type="checkbox"
        checked={getParam('abnormal') !== undefined}
        onchange={({ currentTarget }) => setParams({ abnormal: currentTarget.checked ? 'true' : undefined })}
      />
      {overview.onlyAbnormal()}
    </label>
  {/snippet}
  {#snippet head()}
    <th>{terms.package()}</th>
    <th>{terms.status()}</th>
    <th class="number">{terms.fetched7d()}</th>
    <th class="number">{terms.ingested7d()}</th>
    <th class="number">{terms.ingestRate()}</th>
    <th class="number">{terms.ingestedYesterday()}</th>
    <th>{overview.sparkline()}</th>
    <th class="number">{terms.queries()}</th>
    <th class="number">{terms.accounts()}</th>
    <th>{terms.lastRun()}</th>
  {/snippet}
  {#snippet row(pack)}
    {const shown = $derived(pack.in_category ?? pack)}
    <td class="text">
      <a href={packagePath(pack.package_id)}>{pack.name}</a>
      <SampleBadge of={pack} />
      <div class="muted truncate">{[pack.owner, ...pack.categories].join(' · ')}</div>
    </td>
    <td>
      <StatusBadge status={pack.status} />
      {#each pack.attention_reasons as reason (reason)}<div class="reason">{attentionReasons[reason]()}</div>{/each}
    </td>
    <td class="number">{formatCount(shown.candidate_count_7d)}</td>
    <td class="number">
      <strong>{formatCount(shown.ingested_count_7d)}</strong>
      {#if shown.ingested_count_7d !== pack.ingested_count_7d}
        <div class="muted">{overview.ofWholePackage({ count: pack.ingested_count_7d })}</div>
      {/if}
    </td>
    <td class="number">{formatRate(shown.ingest_rate_7d)}</td>
    <td class="number">{formatCount(shown.ingested_count_yesterday)}</td>
    <td><Sparkline values={shown.ingested_by_day} color={colorOf(pack.package_id)} /></td>
    <td class="number">{formatCount(shown.query_count)}</td>
    <td class="number">{formatCount(shown.account_count)}</td>
    <td class="muted">{formatTime(pack.last_run_at)}</td>
  {/snippet}
</ListPanel>

<style>
  a {
    color: inherit;
    font-size: 0.875rem;
    font-weight: 550;
  }
  strong {
    font-weight: 600;
  }
  label {
    gap: 4px;
    cursor: pointer;
  }
  .reason {
    margin-top: 2px;
    color: var(--warn);
    white-space: normal;
    font-size: 0.75rem;
  }
</style>
