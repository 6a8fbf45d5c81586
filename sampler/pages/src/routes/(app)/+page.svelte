<script lang="ts">
  import { Resource } from '$lib/api/resource.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import { api } from '$sampler/api';
  import BacklogPanel from '$sampler/BacklogPanel.svelte';
  import { overview } from '$sampler/messages/overview';
  import { samplerShell } from '$sampler/messages/shell';
  import PageHeading from '$sampler/PageHeading.svelte';
  import SubmitDomains from '$sampler/SubmitDomains.svelte';
  import QualityRates from './QualityRates.svelte';
  import VerdictTable from './VerdictTable.svelte';

  const counts = new Resource(() => api.endpoint('/summary'));
</script>

<PageHeading title={samplerShell.overview()} resource={counts}><SubmitDomains /></PageHeading>
<Panel title={overview.counts()} hideTitle flush resource={counts} height={90}>
  {#snippet children(data)}
    <StatGrid columns={5}>
      <Stat label={overview.judged()} value={data.domain_count} />
      <Stat
        label={overview.tasks()}
        value={data.task_count}
        note={data.running_count > 0 ? overview.running({ count: data.running_count }) : undefined}
        tone="accent"
      />
      <Stat label={overview.due()} value={data.due_count} />
      <Stat label={overview.exported()} value={data.exported_count} />
      <Stat label={overview.claimed()} value={data.claimed_count} />
    </StatGrid>
  {/snippet}
</Panel>
<BacklogPanel />
<Panel
  title={overview.distribution()}
  hint={counts.data?.domain_count === 0 ? overview.firstStep() : overview.distributionHint()}
  flush
  resource={counts}
>
  {#snippet children(data)}<VerdictTable summary={data} />{/snippet}
</Panel>
<QualityRates />
