<script lang="ts">
  import type { Verdict } from '$contracts/judgement';
  import Badge from '$lib/ui/Badge.svelte';
  import { VERDICT_TONES, verdictName } from './verdicts';

  let { verdict }: { verdict: Verdict } = $props();
</script>

<Badge tone={VERDICT_TONES[verdict]}>{verdictName(verdict)}</Badge>
