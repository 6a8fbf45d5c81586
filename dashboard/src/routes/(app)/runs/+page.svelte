<script lang="ts">
  import type { RunState } from '$core/contracts/runs';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { ON_DEMAND, Resource, UNHURRIED } from '$lib/api/resource.svelte';
  import { common } from '$lib/messages/common';
  import { runControls, runList as text } from '$lib/messages/run-list';
  import { runStatuses } from '$lib/messages/runs';
  import { actorName, terms } from '$lib/messages/vocabulary';
  import { can } from '$lib/permissions';
  import { retryRuns } from '$lib/runs/retry';
  import RunList from '$lib/runs/RunList.svelte';
  import Button from '$lib/ui/Button.svelte';
  import FilterSelect from '$lib/ui/FilterSelect.svelte';
  import Freshness from '$lib/ui/Freshness.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import RangePicker from '$lib/ui/RangePicker.svelte';
  import Tabs from '$lib/ui/Tabs.svelte';
  import { getOption, hrefWith } from '$lib/url-state';
  import Failures from './Failures.svelte';
  import FilterBar from './FilterBar.svelte';
  import { getRunFilters, STATES, USUAL_STATES } from './filters';

  const filters = $derived(getRunFilters());
  const status = $derived(getOption('status', STATES));

  const summary = new Resource(() => {
    const interval = filters.from && filters.from === filters.to ? 'hour' : 'day';
    return api.endpoint('/runs:summary', { query: { ...filters, interval } });
  }, UNHURRIED);
  // The list takes the days that were counted, so that it is as long as its tab says.
  const range = $derived(
    summary.data && !summary.outdated ? { from: summary.data.from, to: summary.data.to } : undefined,
  );
  const list = new PagedList(
    'runs',
    (page) => (range ? api.endpoint('/runs', { query: { ...filters, ...range, status, ...page } }) : null),
    UNHURRIED,
  );

  const workers = new Resource(() => api.endpoint('/workers'), ON_DEMAND);
  const workerIds = $derived(
    [
      ...new Set(
        [filters.worker_id, ...(workers.data?.items ?? []).map((one) => one.worker_id)].flatMap((id) => id ?? []),
      ),
    ].sort(),
  );

  const tabOf = (state: RunState | undefined, count: number) => ({
    label: text.counted({ name: state ? runStatuses[state]() : common.all(), count }),
    href: hrefWith({ status: state, ...(state !== 'failed' && { error_code: undefined }) }),
    current: state === status,
  });

  const retrying = new Action();
  function retryAll() {
    const { is_open, is_sample, ...filter } = filters;
    void retryRuns(retrying, { filter: { ...filter, ...range, is_sample: is_sample && is_sample === 'true' } });
  }
</script>

<FilterBar>
  {#if workerIds.length > 0}
    <FilterSelect label={text.worker()} param="worker_id" values={workerIds} name={actorName} />
  {/if}
  <RangePicker {range} />
  <Freshness resource={summary} />
</FilterBar>
<Loaded resource={summary} height={400}>
  {#snippet children(data)}
    {const states = $derived(
      STATES.filter((one) => USUAL_STATES.includes(one) || one === status || data.by_status[one] > 0),
    )}
    <div class="stack">
      {#if data.by_status.failed > 0}<Failures summary={data} />{/if}
      <div class="row spread">
        <Tabs
          variant="segmented"
          label={terms.status()}
          tabs={[tabOf(undefined, data.run_count), ...states.map((one) => tabOf(one, data.by_status[one]))]}
        />
        {#if can('intervene') && status === 'failed' && data.by_status.failed > 0}
          <Button disabled={!range} busy={retrying.busy} onclick={retryAll}>
            {runControls.retryAll()}
          </Button>
        {/if}
      </div>
      <RunList title={text.runs()} hideTitle {list} />
      <p class="small muted">{text.hint()}</p>
    </div>
  {/snippet}
</Loaded>
