<script lang="ts">
  import type { PeriodDistribution } from '$core/contracts/sources';
  import { api } from '$lib/api/client';
  import { Resource, UNHURRIED } from '$lib/api/resource.svelte';
  import { OTHER_COLOR } from '$lib/charts/series';
  import ShareBars, { type Share } from '$lib/charts/ShareBars.svelte';
  import { packageOverview as text } from '$lib/messages/funnel';
  import { periodName, sourceStatuses } from '$lib/messages/vocabulary';
  import Panel from '$lib/ui/Panel.svelte';

  let { packageId }: { packageId: string } = $props();
  const distribution = new Resource(
    () => api.endpoint('/strategy-packages/{package_id}/period-distribution', { path: { package_id: packageId } }),
    UNHURRIED,
  );

  const totalOf = (data: PeriodDistribution) => data.source_count + data.draft.source_count;
  const oneOffLast = (days: number) => days || Number.MAX_SAFE_INTEGER;

  const sharesOf = ({ periods, paused, draft }: PeriodDistribution): Share[] => [
    ...periods
      .toSorted((a, b) => oneOffLast(a.schedule_period) - oneOffLast(b.schedule_period))
      .map((one) => ({
        key: String(one.schedule_period),
        label: periodName(one.schedule_period),
        count: one.source_count,
      })),
    { key: 'paused', label: sourceStatuses.paused(), count: paused.source_count, color: OTHER_COLOR },
    ...(draft.source_count > 0
      ? [{ key: 'draft', label: sourceStatuses.draft(), count: draft.source_count, color: OTHER_COLOR }]
      : []),
  ];
</script>

<Panel
  title={text.periods()}
  hint={distribution.data && text.sourceCount({ count: totalOf(distribution.data) })}
  resource={distribution}
  height={230}
  isEmpty={(data) => data.source_count === 0}
  empty={text.noPeriods()}
>
  {#snippet children(data)}<ShareBars label={text.periods()} shares={sharesOf(data)} total={totalOf(data)} />{/snippet}
</Panel>
