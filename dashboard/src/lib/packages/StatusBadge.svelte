<script lang="ts">
  import type { PackageStatus } from '$core/vocabulary';
  import { packageStatuses } from '$lib/messages/vocabulary';
  import Badge from '$lib/ui/Badge.svelte';
  import type { Tone } from '$lib/ui/tone';

  const TONES: Partial<Record<PackageStatus, Tone>> = { pending: 'accent', running: 'good', needs_attention: 'warn' };

  let { status }: { status: PackageStatus } = $props();
</script>

<Badge tone={TONES[status]}>{packageStatuses[status]()}</Badge>
