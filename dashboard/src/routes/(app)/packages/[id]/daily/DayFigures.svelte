<script lang="ts">
  import type { DaySummary } from '$core/contracts/figures';
  import type { Resource } from '$lib/api/resource.svelte';
  import { formatCount, formatRate } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import { daily } from '$lib/messages/daily';
  import Panel from '$lib/ui/Panel.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';

  let { summary }: { summary: Resource<DaySummary> } = $props();
</script>

<Panel title={daily.summary()} hideTitle flush resource={summary} height={86}>
  {#snippet children(data)}
    {const change = $derived(data.day_over_day ?? 0)}
    <StatGrid columns={5}>
      <Stat label={daily.ingested7d()} value={data.ingested_count_7d} />
      <Stat label={daily.ingestedYesterday()} value={data.ingested_count_yesterday} />
      <Stat label={daily.todaySoFar()} value={data.ingested_count_today} note={common.inProgress()} />
      <Stat
        label={daily.dayOverDay()}
        value={(change > 0 ? '+' : '') + formatRate(data.day_over_day)}
        note={daily.dayOverDayNote({
          yesterday: data.ingested_count_yesterday,
          before: data.ingested_count_day_before,
        })}
      />
      <Stat
        label={daily.productive()}
        value="{formatCount(data.today.productive_query_count)} / {formatCount(data.today.completed_query_count)}"
        note={daily.productiveNote()}
      />
    </StatGrid>
  {/snippet}
</Panel>
