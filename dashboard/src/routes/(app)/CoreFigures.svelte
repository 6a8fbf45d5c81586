<script lang="ts">
  import type { Overview } from '$core/contracts/figures';
  import type { Resource } from '$lib/api/resource.svelte';
  import { formatRate } from '$lib/i18n/format';
  import { overview } from '$lib/messages/overview';
  import { terms } from '$lib/messages/vocabulary';
  import Panel from '$lib/ui/Panel.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import LibraryTotal from './LibraryTotal.svelte';

  let { figures }: { figures: Resource<Overview> } = $props();
</script>

<Panel title={overview.coreFigures()} hideTitle flush resource={figures} height={173}>
  {#snippet children(data)}
    {const count = $derived(data.needs_attention_count)}
    <StatGrid columns={5}>
      <Stat label={terms.fetched7d()} value={data.candidate_count_7d} />
      <Stat label={terms.ingested7d()} value={data.ingested_count_7d} />
      <Stat label={terms.ingestRate7d()} value={formatRate(data.ingest_rate_7d)} />
      <Stat label={terms.ingestedYesterday()} value={data.ingested_count_yesterday} />
      <Stat label={terms.ingestedToday()} value={data.ingested_count_today} />
      <Stat
        label={overview.runningPackages()}
        value={data.running_package_count}
        note={count > 0 ? overview.needAttention({ count }) : undefined}
        tone="warn"
      />
      <Stat label={overview.activeQueries()} value={data.active_query_count} />
      <Stat label={overview.activeAccounts()} value={data.active_account_count} />
      <Stat label={overview.periodsChanged()} value={data.period_changed_count_7d} />
      <LibraryTotal of={data} />
    </StatGrid>
  {/snippet}
</Panel>
