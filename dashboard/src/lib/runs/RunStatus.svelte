<script lang="ts">
  import type { Run, RunState } from '$core/contracts/runs';
  import { runErrorName, runs, runStatuses } from '$lib/messages/runs';
  import Badge from '$lib/ui/Badge.svelte';
  import type { Tone } from '$lib/ui/tone';

  const TONES: Partial<Record<RunState, Tone>> = {
    running: 'accent',
    filtered: 'accent',
    succeeded: 'good',
    failed: 'bad',
  };

  let { run }: { run: Pick<Run, 'status' | 'error_code' | 'is_listing_capped'> } = $props();
</script>

<div>
  <Badge tone={TONES[run.status]}>{runStatuses[run.status]()}</Badge>
  {#if run.error_code}<span class="small" title={run.error_code}>{runErrorName(run.error_code)}</span>{/if}
  {#if run.is_listing_capped}<p class="small muted" title={runs.listingCappedHint()}>{runs.listingCapped()}</p>{/if}
</div>
