<script lang="ts">
  import { businessDayOf, weekEnding } from '$core/calendar';
  import type { SourceStateName, SourceWithFigures } from '$core/contracts/sources';
  import { runErrorName } from '$lib/messages/runs';
  import { sources, sourceStates } from '$lib/messages/sources';
  import { workers } from '$lib/messages/workers';
  import { can } from '$lib/permissions';
  import { runsPath } from '$lib/runs/paths';
  import Badge from '$lib/ui/Badge.svelte';
  import type { Tone } from '$lib/ui/tone';
  import { describeWait } from './source-text';

  const TONES: Partial<Record<SourceStateName, Tone>> = {
    active: 'good',
    waiting: 'accent',
    running: 'accent',
    error: 'bad',
  };

  let { source }: { source: SourceWithFigures } = $props();
  const { state: shown, source_id, last_error_code, last_failed_at, wait_reason } = $derived(source);
  const failure = $derived(last_error_code ? runErrorName(last_error_code) : sources.failedTask());
  const week = $derived(last_failed_at ? weekEnding(businessDayOf(Date.parse(last_failed_at))) : {});
</script>

<div>
  <Badge tone={TONES[shown]}>{sourceStates[shown]()}</Badge>
  {#if shown === 'paused' && source.status !== 'paused'}<p class="muted">{sources.heldBack()}</p>{/if}
  {#if shown === 'error'}
    <p>
      {#if can('monitor')}<a href={runsPath({ source_id, status: 'failed', ...week })}>
          {failure}
        </a>{:else}{failure}{/if}
    </p>
  {/if}
  <!-- The badges say the other two reasons. -->
  {#if wait_reason && wait_reason !== 'paused' && wait_reason !== 'no_worker'}
    <p class="muted">{describeWait(wait_reason, source.wait_until)}</p>
  {/if}
  {#if source.is_unserved}<Badge tone="warn">{workers.noWorker()}</Badge>{/if}
  {#if source.paused_reason}<Badge tone="bad">{runErrorName(source.paused_reason)}</Badge>{/if}
  {#if source.draft_changes}<Badge tone="warn">{sources.editPending()}</Badge>{/if}
  {#if source.draft_removal}<Badge tone="warn">{sources.removalPending()}</Badge>{/if}
</div>

<style>
  div {
    display: grid;
    justify-items: start;
    gap: 3px;
  }
  p {
    min-width: 6rem;
    max-width: 7.5rem;
    font-size: var(--text-small);
    white-space: normal;
  }
</style>
