<script lang="ts">
  import type { TaskRun } from '$core/contracts/runs';
  import { runErrorName, runs, runStatuses } from '$lib/messages/runs';
  import Badge from '$lib/ui/Badge.svelte';

  const TONES = { filtered: 'accent', succeeded: 'good', failed: 'bad' } as const;

  let { run }: { run: TaskRun } = $props();
</script>

<Badge tone={TONES[run.status]}>{runStatuses[run.status]()}</Badge>
{#if run.error_code}<p class="small muted" title={run.error_code}>{runErrorName(run.error_code)}</p>{/if}
{#if run.is_listing_capped}<p class="small muted">{runs.listingCapped()}</p>{/if}
