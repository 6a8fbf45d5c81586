<script lang="ts">
  import { api } from '$lib/api/client';
  import { DRILL_DOWN, Resource } from '$lib/api/resource.svelte';
  import { DASH, formatRate, formatTime } from '$lib/i18n/format';
  import { runs } from '$lib/messages/runs';
  import { videos } from '$lib/messages/videos';
  import { ids, terms } from '$lib/messages/vocabulary';
  import { can } from '$lib/permissions';
  import { runPath } from '$lib/runs/paths';
  import RunStatus from '$lib/runs/RunStatus.svelte';
  import FactGrid from '$lib/ui/FactGrid.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import { decisionOfRun, periodOfRun } from './run-text';
  import { sourceVideosPath } from './video-paths';

  let { runId }: { runId: string } = $props();
  const resource = new Resource(() => api.endpoint('/task-runs/{run_id}', { path: { run_id: runId } }), DRILL_DOWN);
</script>

<Panel title={runs.one()} {resource} flush>
  {#snippet actions()}{#if resource.data}<RunStatus run={resource.data} />{/if}{/snippet}
  {#snippet children(run)}
    <div>
      <FactGrid
        facts={[
          { label: videos.source(), value: run.source_label, href: sourceVideosPath(run) },
          { label: runs.startedAt(), value: formatTime(run.started_at) },
          { label: runs.period(), value: periodOfRun(run) },
          { label: runs.decision(), value: decisionOfRun(run) },
          { label: ids.task_id(), value: run.task_id, isId: true },
          {
            label: ids.run_id(),
            value: run.run_id,
            isId: true,
            href: can('monitor') ? runPath(run.run_id) : undefined,
          },
        ]}
      />
    </div>
    <StatGrid columns={5}>
      <Stat
        label={terms.fetched()}
        value={run.is_reported ? run.candidate_count : DASH}
        note={run.is_counts_only ? runs.countsOnly() : undefined}
      />
      <Stat label={runs.notWritten()} value={run.is_reported ? run.not_written_count : DASH} />
      <Stat label={runs.written()} value={run.is_reported ? run.asset_write_count : DASH} />
      <Stat label={runs.writeRate()} value={formatRate(run.write_rate)} />
      <Stat label={terms.ingested()} value={run.is_reported ? run.ingested_count : DASH} />
    </StatGrid>
  {/snippet}
</Panel>

<style>
  div {
    padding: 0 var(--inset) 16px;
    border-bottom: 1px solid var(--border);
  }
</style>
