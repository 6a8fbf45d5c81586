<!-- @component What became of a video: where it was dropped and why, or how it was counted. -->
<script lang="ts">
  import type { Video } from '$core/contracts/videos';
  import { reasonName, ruleName } from '$lib/messages/rules';
  import { stepStages, trace } from '$lib/messages/videos';
  import Badge from '$lib/ui/Badge.svelte';
  import NamedCode from './NamedCode.svelte';

  const TONES = { ingested: 'good', duplicate: 'neutral', pending: 'accent' } as const;

  let { video }: { video: Video } = $props();
</script>

{#if video.dropped_at}
  {const { stage, rule_id, rule_version, reason_code } = $derived(video.dropped_at)}
  <Badge tone="bad">{trace.dropped({ stage: stepStages[stage]() })}</Badge>
  {#if rule_id}<p>
      <NamedCode code={rule_id} name={ruleName} /> <code>{rule_version && `@ ${rule_version}`}</code>
    </p>{/if}
  {#if reason_code}<p><NamedCode code={reason_code} name={reasonName} /></p>{/if}
{:else if video.status !== 'dropped'}
  <Badge tone={TONES[video.status]}>{trace[video.status]()}</Badge>
{/if}
