<!-- @component What a reader must know before trusting the figures. -->
<script lang="ts">
  import type { Overview } from '$core/contracts/figures';
  import type { Resource } from '$lib/api/resource.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { overview } from '$lib/messages/overview';
  import { platforms } from '$lib/messages/vocabulary';
  import { getDemo } from '$lib/shell/demo-context';
  import Notice from '$lib/ui/Notice.svelte';

  // Even an idle worker keeps asking for tasks, and a busy one renews its leases.
  const WORKER_GONE_AFTER_MS = 15 * 60_000;

  let { figures }: { figures: Resource<Overview> } = $props();
  const samples = getDemo();
  // Samples have a crawler of their own.
  const needsNoWorker = $derived(figures.data?.has_sample_data && !samples.data?.has_real_packages);
  const seenAt = $derived(needsNoWorker ? undefined : figures.data?.worker_last_seen_at);
</script>

{#if figures.data?.is_rebuild_failing}
  <Notice tone="bad">{overview.rebuildFailing()}</Notice>
{:else if figures.data?.is_rebuilding}
  <Notice tone="warn">{overview.rebuilding()}</Notice>
{/if}
{#each figures.data?.silent_platforms ?? [] as platform (platform)}
  <Notice tone="bad"><a href="/platforms">{overview.silent({ platform: platforms[platform]() })}</a></Notice>
{/each}
{#if seenAt === null}
  <Notice tone="warn">{overview.noWorker()}</Notice>
{:else if seenAt && (figures.loadedAt ?? 0) - Date.parse(seenAt) > WORKER_GONE_AFTER_MS}
  <Notice tone="warn">{overview.workerGone({ time: formatTime(seenAt) })}</Notice>
{/if}
