<script lang="ts">
  import { api } from '$lib/api/client';
  import { ON_DEMAND, Resource } from '$lib/api/resource.svelte';
  import { assumptions, leftOutReasons, whatIf as text } from '$lib/messages/what-if';
  import { getOpenPackage } from '$lib/packages/context';
  import Card from '$lib/ui/Card.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import RangePicker from '$lib/ui/RangePicker.svelte';
  import { getDayRange, getParam } from '$lib/url-state';
  import Outcome from './Outcome.svelte';
  import ThresholdForm from './ThresholdForm.svelte';

  function getThreshold(name: string): number | undefined {
    const value = Number(getParam(name));
    return Number.isInteger(value) ? value : undefined;
  }

  const open = getOpenPackage();
  const asked = $derived({ low_yield_threshold: getThreshold('low'), high_yield_threshold: getThreshold('high') });
  const result = new Resource(
    () =>
      api.endpoint('/strategy-packages/{package_id}/what-if', {
        path: { package_id: open.id },
        query: { ...asked, ...getDayRange() },
      }),
    ON_DEMAND,
  );
</script>

<RangePicker range={result.data} defaultDays={30} />
<ThresholdForm
  low={asked.low_yield_threshold ?? result.data?.tried.low_yield_threshold}
  high={asked.high_yield_threshold ?? result.data?.tried.high_yield_threshold}
/>
<Loaded resource={result} height={360}>
  {#snippet children(data)}
    {const { tried, present, measured, modelled_source_count: sourceCount } = $derived(data)}
    {#if sourceCount === 0}
      <div class="card"><Empty title={text.empty()} hint={text.emptyHint()} /></div>
    {:else}
      <div class="stack">
        <div class="outcomes">
          <Outcome title={text.tried()} outcome={tried} baseline={present} {sourceCount} />
          <Outcome title={text.present()} outcome={present} {sourceCount} />
          <Outcome title={text.measured()} outcome={measured} {sourceCount} />
        </div>
        <Card title={text.assumptions()} hint={text.howToRead()}>
          <ul class="small">
            {#each data.assumptions as assumption (assumption)}<li>{assumptions[assumption]()}</li>{/each}
          </ul>
          {#if data.left_out.length > 0}
            <h3>{text.leftOut()}</h3>
            <ul class="small">
              {#each data.left_out as { reason, source_count: sources, task_count: tasks, video_count: videos } (reason)}
                <li>{text.leftOutLine({ reason: leftOutReasons[reason](), sources, tasks, videos })}</li>
              {/each}
            </ul>
          {/if}
        </Card>
      </div>
    {/if}
  {/snippet}
</Loaded>

<style>
  .outcomes {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(18rem, 100%), 1fr));
    gap: var(--gap);
  }
  ul {
    padding-left: 18px;
  }
  h3 {
    margin: 14px 0 4px;
  }
</style>
