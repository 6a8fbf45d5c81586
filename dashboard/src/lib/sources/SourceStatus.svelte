<script lang="ts">
  import type { SourceWithFigures } from '$core/contracts/sources';
  import type { PolicyStatus } from '$core/vocabulary';
  import { runErrorName } from '$lib/messages/runs';
  import { sources } from '$lib/messages/sources';
  import { sourceStatuses } from '$lib/messages/vocabulary';
  import { workers } from '$lib/messages/workers';
  import Badge from '$lib/ui/Badge.svelte';
  import type { Tone } from '$lib/ui/tone';

  const TONES: Partial<Record<PolicyStatus, Tone>> = { pending: 'accent', active: 'good', error: 'bad' };

  let { source }: { source: SourceWithFigures } = $props();
  const isScheduled = $derived(source.status === 'active' || source.status === 'pending');
</script>

<div>
  {#if isScheduled && source.task_status === 'running'}
    <Badge tone="accent">{sources.running()}</Badge>
  {:else if isScheduled && !source.is_enabled}
    <Badge>{sources.heldBack()}</Badge>
  {:else}
    <Badge tone={TONES[source.status]}>{sourceStatuses[source.status]()}</Badge>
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
</style>
