<script lang="ts">
  import type { Forecast } from '$core/contracts/forecast';
  import { api } from '$lib/api/client';
  import { ON_DEMAND, Resource } from '$lib/api/resource.svelte';
  import PlatformForecast from '$lib/budget/PlatformForecast.svelte';
  import { describeAssumptions, forecast as text } from '$lib/messages/forecast';
  import Panel from '$lib/ui/Panel.svelte';

  const resource = new Resource(() => api.endpoint('/platforms/forecast'), ON_DEMAND);
  const busyPlatforms = ({ platforms }: Forecast) =>
    platforms.filter(({ days }) => days.some((day) => day.started_task_count + day.due_task_count > 0));
</script>

<Panel
  title={text.title()}
  hint={resource.data && describeAssumptions(resource.data)}
  {resource}
  height={260}
  isEmpty={(data) => busyPlatforms(data).length === 0}
  empty={text.empty()}
  emptyHint={text.allEmptyHint()}
>
  {#snippet children(data)}
    <div class="stack">
      {#each busyPlatforms(data) as forecast (forecast.platform)}
        {const values = $derived(forecast.days.map((day) => day.due_task_count))}
        <PlatformForecast
          {forecast}
          due={[{ key: 'all', label: text.allPackages(), color: 'var(--series-0)', values }]}
          daysOver={forecast.over_budget_day_count}
        />
      {/each}
    </div>
  {/snippet}
</Panel>
