<!-- @component A video's whole chain, from its package to its original URL, and each step that it went through. -->
<script lang="ts">
  import type { Video } from '$core/contracts/videos';
  import { api } from '$lib/api/client';
  import { DRILL_DOWN, Resource } from '$lib/api/resource.svelte';
  import { DASH, formatCount, formatTime } from '$lib/i18n/format';
  import { reasonName, ruleName } from '$lib/messages/rules';
  import { stepStages, videos } from '$lib/messages/videos';
  import { ids } from '$lib/messages/vocabulary';
  import FactGrid from '$lib/ui/FactGrid.svelte';
  import Badge from '$lib/ui/Badge.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import Table from '$lib/ui/Table.svelte';
  import NamedCode from './NamedCode.svelte';
  import { tracePath } from './video-paths';
  import VideoOutcome from './VideoOutcome.svelte';

  let { video }: { video: Video } = $props();
  const resource = new Resource(
    () =>
      api.endpoint('/task-runs/{run_id}/videos/{candidate_id}', {
        path: { run_id: video.run_id, candidate_id: video.candidate_id },
      }),
    DRILL_DOWN,
  );
  const facts = $derived([
    { label: ids.package_id(), value: video.package_id, isId: true },
    { label: ids.version_id(), value: video.version_id, isId: true },
    { label: ids[`${video.source_type}_id`](), value: video.source_id, isId: true },
    { label: ids.task_id(), value: video.task_id, isId: true },
    { label: ids.run_id(), value: video.run_id, isId: true },
    { label: ids.candidate_id(), value: video.candidate_id, isId: true },
    { label: ids.download_task_id(), value: video.download_task_id, isId: true },
    { label: ids.asset_id(), value: video.asset_id, isId: true },
    { label: ids.original_url(), value: video.original_url, isUrl: true },
    { label: videos.publishedAt(), value: formatTime(video.published_at) },
  ]);
</script>

<div class="stack">
  <FactGrid {facts} />
  <Panel title={videos.steps()} {resource} flush>
    {#snippet actions()}
      {#if video.asset_key}<a href={tracePath(video.asset_key)}>{videos.traceIt()}</a>{/if}
    {/snippet}
    {#snippet children({ steps, steps_expired })}
      {#if steps_expired}
        <div class="expired stack">
          <Notice tone="neutral">{videos.stepsExpired()}</Notice>
          <!-- The one step that is left is a pass, even for a video that was dropped. -->
          <div class="row small"><VideoOutcome {video} /></div>
        </div>
      {/if}
      <Table label={videos.steps()} rows={steps} key={(step) => step.processing_result_id}>
        {#snippet head()}
          <th>{videos.stage()}</th>
          <th>{videos.result()}</th>
          <th>rule_id</th>
          <th>rule_version</th>
          <th>{videos.reason()}</th>
          <th class="number">{videos.retries()}</th>
          <th>{videos.processedAt()}</th>
          <th>processing_result_id</th>
        {/snippet}
        {#snippet row(step)}
          <td>{stepStages[step.stage]()}</td>
          <td><Badge tone={step.result === 'pass' ? 'good' : 'bad'}>{videos[step.result]()}</Badge></td>
          <td><NamedCode code={step.rule_id} name={ruleName} /></td>
          <td><code>{step.rule_version ?? DASH}</code></td>
          <td><NamedCode code={step.reason_code} name={reasonName} /></td>
          <td class="number">{formatCount(step.retry_count)}</td>
          <td>{formatTime(step.processed_at)}</td>
          <td><code class="muted">{step.processing_result_id}</code></td>
        {/snippet}
      </Table>
    {/snippet}
  </Panel>
</div>

<style>
  .expired {
    padding: 0 var(--inset) 8px;
  }
</style>
