<!-- @component The state of the log, the rollups, tasks, workers and queues. It needs the `monitor` permission. -->
<script lang="ts">
  import { api } from '$lib/api/client';
  import { Resource, UNHURRIED } from '$lib/api/resource.svelte';
  import { sum } from '$lib/charts/series';
  import ShareBars from '$lib/charts/ShareBars.svelte';
  import { DASH, formatCount, formatTime } from '$lib/i18n/format';
  import { monitoringText as text } from '$lib/messages/monitoring';
  import { runErrorName } from '$lib/messages/runs';
  import { actorName, platforms } from '$lib/messages/vocabulary';
  import { can } from '$lib/permissions';
  import { failedWith, runsPath } from '$lib/runs/paths';
  import UnservedNotice from '$lib/sources/UnservedNotice.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import Table from '$lib/ui/Table.svelte';
  import { searchOf } from '$lib/url-state';
  import JobFailureNotice from './JobFailureNotice.svelte';

  const MOST_WORKERS = 10;

  const monitoring = new Resource(() => api.endpoint('/monitoring'), UNHURRIED);
</script>

{#snippet lag(label: string, count: number | null)}
  <Stat {label} value={count ?? DASH} note={count === null ? text.logSilent() : undefined} tone="bad" />
{/snippet}

{#snippet queue(label: string, count: number, href: string)}
  <Stat
    {label}
    value={count}
    href={can('engineer') ? href : undefined}
    note={count > 0 ? text.toHandle() : undefined}
    tone="warn"
  />
{/snippet}

<Panel title={text.title()} resource={monitoring} flush height={300}>
  {#snippet actions()}
    <Button href="/runs/workers">{text.workers()}</Button>
    {#if can('engineer')}
      <Button href="/engineering/quality">{text.qualityAlerts()}</Button>
      <Button href="/engineering/unassigned">{text.unassigned()}</Button>{/if}
  {/snippet}
  {#snippet children(data)}
    {const failed = $derived(sum(data.failures.map(({ run_count }) => run_count)))}
    <div class="figures">
      <StatGrid columns={4}>
        {@render lag(text.schedulerLag(), data.log_lag.scheduler)}
        {@render lag(text.warehouseLag(), data.log_lag.warehouse)}
        <Stat
          label={text.rollupAge()}
          value={text.seconds({ count: data.rollup_age_seconds })}
          note={data.waiting_run_count > 0 ? text.runsWaiting({ count: data.waiting_run_count }) : undefined}
        />
        <Stat label={text.failedRuns()} value={failed} href="/runs?status=failed" />
        <Stat label={text.dueTasks()} value={data.due_task_count} href="/runs/waiting?which=due&is_sample=false" />
        <Stat label={text.runningTasks()} value={data.running_task_count} href="/runs?is_open=true&is_sample=false" />
        {@render queue(text.qualityAlerts(), data.quality_queue_count, '/engineering/quality')}
        {@render queue(text.unassigned(), data.unassigned_queue_count, '/engineering/unassigned')}
      </StatGrid>
    </div>
    <div class="details">
      {#if data.log_gap_count > 0}
        <div class="wide">
          <Notice tone="warn">
            {text.losses({ gaps: data.log_gap_count, count: data.lost_report_count })}
            <a href="/inbox">{text.seeLosses()}</a>
          </Notice>
        </div>
      {/if}
      {#if data.long_change_failure}
        <div class="wide"><JobFailureNotice job="long_change" failure={data.long_change_failure} /></div>
      {/if}
      {#if data.retention_failure}
        <div class="wide"><JobFailureNotice job="retention" failure={data.retention_failure} /></div>
      {/if}
      {#if data.rebuild?.failure}
        <div class="wide"><JobFailureNotice job="rebuild" failure={data.rebuild.failure} /></div>
      {:else if data.rebuild}
        {const { actor, done_runs, total_runs } = $derived(data.rebuild)}
        <div class="wide">
          <Notice>{text.rebuildProgress({ actor: actorName(actor), done: done_runs, total: total_runs })}</Notice>
        </div>
      {/if}
      {#each data.unserved as kind (kind.platform + kind.source_type)}
        {const { platform, source_type } = $derived(kind)}
        <div class="wide">
          <UnservedNotice {kind} count={kind.source_count}>
            <a href="/runs/waiting{searchOf({ which: 'upcoming', is_sample: 'false', platform, source_type })}">
              {text.seeUnserved()}
            </a>
          </UnservedNotice>
        </div>
      {/each}
      <div>
        <h3 class="small muted">{text.workers()}</h3>
        {#if data.workers.length === 0}
          <p class="small">{text.noWorkers()}</p>
        {:else}
          <div class="workers">
            <Table label={text.workers()} rows={data.workers.slice(0, MOST_WORKERS)} key={(worker) => worker.worker_id}>
              {#snippet head()}
                <th>{text.worker()}</th>
                <th>{text.lastSeen()}</th>
                <th class="number">{text.runningTasks()}</th>
              {/snippet}
              {#snippet row(worker)}
                <td class="text">
                  {worker.worker_id}
                  <div class="muted">{worker.platforms.map((name) => platforms[name]()).join(' · ')}</div>
                </td>
                <td>{formatTime(worker.last_seen_at)}</td>
                <td class="number">
                  <a href={runsPath({ is_open: 'true', worker_id: worker.worker_id })}>
                    {formatCount(worker.running_task_count)}
                  </a>
                </td>
              {/snippet}
            </Table>
          </div>
          {#if data.workers.length > MOST_WORKERS}
            <p class="small muted">{text.moreWorkers({ count: data.workers.length - MOST_WORKERS })}</p>
          {/if}
        {/if}
      </div>
      <div>
        <h3 class="small muted">{text.failures()}</h3>
        {#if failed === 0}
          <p class="small">{text.noFailures()}</p>
        {:else}
          <ShareBars
            label={text.failures()}
            total={failed}
            shares={data.failures.map(({ error_code, run_count }) => ({
              key: error_code,
              label: runErrorName(error_code),
              detail: runErrorName(error_code) === error_code ? undefined : error_code,
              count: run_count,
              color: 'var(--series-6)',
              href: runsPath(failedWith(error_code)),
            }))}
          />
        {/if}
      </div>
    </div>
  {/snippet}
</Panel>

<style>
  .figures {
    border-block: 1px solid var(--border);
  }
  .details {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--gap) 32px;
    padding: var(--inset);
  }
  .wide {
    grid-column: 1 / -1;
  }
  .workers {
    --inset: 0px;
  }
  h3 {
    margin-bottom: 6px;
    font-weight: 500;
  }
  @media (width >= 860px) {
    .details {
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }
  }
</style>
