<script lang="ts">
  import type { HeldFilter, Queue } from '$core/contracts/queues';
  import { PLATFORMS } from '$core/vocabulary';
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { formatCount, formatTime } from '$lib/i18n/format';
  import { engineering } from '$lib/messages/engineering';
  import { heldReasonName, heldStatuses, qualityReasons, queues, unassignedReasons } from '$lib/messages/queues';
  import { platforms, terms } from '$lib/messages/vocabulary';
  import Card from '$lib/ui/Card.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import Freshness from '$lib/ui/Freshness.svelte';
  import { getChoice, getDayRange, getParam, hrefWith } from '$lib/url-state';
  import Filters from '../Filters.svelte';
  import LongTable from '../LongTable.svelte';
  import PackageLink from '../PackageLink.svelte';
  import Claim from './Claim.svelte';
  import HeldList from './HeldList.svelte';
  import SourceLink from './SourceLink.svelte';

  const STATUSES = ['open', 'resolved', 'dismissed', 'undone', 'all'] as const;
  const IDS = ['package_id', 'source_id', 'run_id', 'batch_id'];

  let { queue }: { queue: Queue } = $props();

  const filter: HeldFilter = $derived({
    ...Object.fromEntries([...IDS, 'keyword', 'reason_code'].map((name) => [name, getParam(name)])),
    ...getDayRange(),
    status: getChoice('status', STATUSES),
    platform: PLATFORMS.find((platform) => platform === getParam('platform')),
  });
  const summary = new Resource(() => api.endpoint(`/${queue}-queue/summary`, { query: filter }));
  const reasons = $derived(queue === 'quality' ? qualityReasons : unassignedReasons);
</script>

<div class="row spread">
  <p class="muted">{queues[queue]()}</p>
  <Freshness resource={summary} />
</div>
<Filters
  ids={IDS}
  sourceName={summary.data?.groups.find(({ source_id }) => source_id === filter.source_id)?.source?.name}
  choices={[
    { param: 'reason_code', label: engineering.reason(), any: queues.anyReason(), options: reasons },
    { param: 'platform', label: terms.platform(), any: queues.anyPlatform(), options: platforms },
  ]}
>
  <Choice label={terms.status()} param="status" values={STATUSES} name={(status) => heldStatuses[status]()} />
</Filters>

{#if summary.data?.total}
  <Card title={queues.summary()} hint={queues.total({ count: summary.data.total })} flush>
    <LongTable label={queues.summary()} rows={summary.data.groups} size={5}>
      {#snippet head()}
        <th>{engineering.reason()}</th>
        <th class="number">{queues.reports()}</th>
        <th>{queues.claimedSource()}</th>
        <th>{queues.claimedPackage()}</th>
        <th>{queues.lastReceived()}</th>
      {/snippet}
      {#snippet row({ reason_code, source_id, package_id, count, last_received_at, ...named })}
        <td>
          <a href={hrefWith({ reason_code, source_id: source_id ?? '', package_id: package_id ?? '' })}>
            {heldReasonName(reason_code)}
          </a>
        </td>
        <td class="number">{formatCount(count)}</td>
        <td class="text">
          {#if named.source}<SourceLink of={named.source} />{:else}<Claim id={source_id} />{/if}
        </td>
        <td class="text">
          {#if named.package}<PackageLink of={named.package} />{:else}<Claim id={package_id} />{/if}
        </td>
        <td>{formatTime(last_received_at)}</td>
      {/snippet}
    </LongTable>
  </Card>
{/if}

<HeldList {queue} {filter} summary={summary.outdated ? undefined : summary.data} />
