<!-- @component What an action on many packages will do to one of them, or did, or why not. -->
<script lang="ts">
  import type { PackageOutcome, PackagePreview } from '$core/contracts/package-actions';
  import type { UserName } from '$core/contracts/people';
  import type { SourceChangeKind } from '$core/contracts/versions';
  import type { PackageAction } from '$core/vocabulary';
  import { ApiError } from '$lib/api/client';
  import { describeError } from '$lib/api/describe-error';
  import { formatCount } from '$lib/i18n/format';
  import { joinSentences } from '$lib/i18n/join-sentences';
  import { actionsDone, actionsToCome, many } from '$lib/messages/many-packages';
  import { completionWarnings } from '$lib/messages/package';
  import { sourceChanges } from '$lib/messages/publishing';
  import Badge from '$lib/ui/Badge.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import DraftChanges from './DraftChanges.svelte';
  import { wordFailure } from './refusals';
  import StatusBadge from './StatusBadge.svelte';

  interface Props {
    action: PackageAction;
    preview: PackagePreview;
    outcome: PackageOutcome | undefined;
    warning: string | null | undefined;
    users: UserName[];
  }
  let { action, preview, outcome, warning, users }: Props = $props();
  let open = $state(false);

  const { diff, completion, status } = $derived(preview);
  const refusal = $derived((outcome ?? preview).refusal);

  const changes = $derived.by(() => {
    if (!diff) return '';
    const counts = (Object.entries(diff.sources) as [SourceChangeKind, number][]).filter(([, count]) => count);
    const isFirst = diff.from_version_number === null;
    return [
      many.becomes({ number: diff.to_version_number }),
      ...counts.map(([change, count]) => `${sourceChanges[change]()} ${formatCount(count)}`),
      ...(isFirst || diff.settings.length === 0 ? [] : [many.settings({ count: diff.settings.length })]),
      ...(status === 'paused' ? [many.staysPaused()] : []),
    ].join(' · ');
  });
</script>

<li>
  <div>
    <strong>{preview.name ?? preview.package_id}</strong>
    {#if status && !outcome}<StatusBadge {status} />{/if}
  </div>
  <div class="effect">
    {#if refusal}
      <p>
        <Badge tone={outcome ? 'bad' : 'neutral'}>{outcome ? many.notDone() : many.leftOut()}</Badge>
        {diff?.failures.length
          ? joinSentences([...new Set(diff.failures.map(wordFailure))])
          : describeError(new ApiError(409, refusal.code, refusal.message))}
      </p>
    {:else if outcome}
      <p><Badge tone="good">{actionsDone[action]()}</Badge></p>
    {:else if action !== 'publish'}
      <p>{actionsToCome[action]()}</p>
    {:else if diff}
      <details bind:open>
        <summary>{changes}</summary>
        {#if open}<div class="stack"><DraftChanges {diff} {users} /></div>{/if}
      </details>
      {#if completion}<Notice tone="warn">{completionWarnings[completion]()}</Notice>{/if}
      {#if warning}<Notice tone="warn">{warning}</Notice>{/if}
    {/if}
  </div>
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
    gap: 4px 16px;
    padding: 9px 0;
    border-top: 1px solid var(--border);
    overflow-wrap: anywhere;
  }
  .effect {
    display: grid;
    align-content: start;
    gap: 6px;
  }
  summary {
    cursor: pointer;
  }
  @media (width < 640px) {
    li {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
