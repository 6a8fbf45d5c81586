<script lang="ts">
  import type { PackageForecast, PackageForecastDay } from '$core/contracts/forecast';
  import { api } from '$lib/api/client';
  import { ON_DEMAND, Resource } from '$lib/api/resource.svelte';
  import { draftCostOf } from '$lib/budget/draft-cost';
  import PlatformForecast from '$lib/budget/PlatformForecast.svelte';
  import { OTHER_COLOR, type Series } from '$lib/charts/series';
  import { joinSentences } from '$lib/i18n/join-sentences';
  import { describeAssumptions, forecast as text } from '$lib/messages/forecast';
  import { getOpenPackage } from '$lib/packages/context';
  import Notice from '$lib/ui/Notice.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import Savings from './Savings.svelte';

  const open = getOpenPackage();
  const resource = new Resource(
    () => api.endpoint('/strategy-packages/{package_id}/forecast', { path: { package_id: open.id } }),
    ON_DEMAND,
  );

  const usedPlatforms = ({ platforms }: PackageForecast) =>
    platforms.filter(({ days }) => days.some((day) => day.package_task_count + day.draft_added_count > 0));

  const seriesOf = (days: PackageForecastDay[], isSample: boolean): Series[] => [
    {
      key: 'package',
      label: text.thisPackage(),
      color: 'var(--series-0)',
      values: days.map((day) => day.package_task_count - day.draft_removed_count),
    },
    {
      key: 'others',
      label: isSample ? text.otherSamples() : text.otherPackages(),
      color: OTHER_COLOR,
      values: days.map((day) => day.other_task_count),
    },
    { key: 'draft', label: text.draft(), color: 'var(--series-2)', values: days.map((day) => day.draft_added_count) },
  ];
</script>

<Panel
  title={text.title()}
  hint={resource.data && describeAssumptions(resource.data)}
  {resource}
  height={360}
  isEmpty={(data) => usedPlatforms(data).length === 0}
  empty={text.empty()}
  emptyHint={resource.data?.is_paused ? text.pausedHint() : text.emptyHint()}
>
  {#snippet children(data)}
    {const cost = $derived(draftCostOf(data))}
    <div class="stack">
      {#if cost}<Notice tone={cost.tone}>{joinSentences([cost.text, text.asPublished()])}</Notice>{/if}
      {#if data.is_sample}<Notice tone="neutral">{text.sample()}</Notice>{/if}
      {#each usedPlatforms(data) as forecast (forecast.platform)}
        <PlatformForecast
          {forecast}
          due={seriesOf(forecast.days, data.is_sample)}
          daysOver={forecast.over_budget_day_count_with_draft}
        />
      {/each}
    </div>
  {/snippet}
</Panel>
<Savings />
