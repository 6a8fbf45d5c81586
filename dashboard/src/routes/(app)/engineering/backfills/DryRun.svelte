<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { BackfillPreview } from '$core/contracts/backfills';
  import { wordFor } from '$lib/i18n/word-for';
  import { backfills } from '$lib/messages/backfills';
  import { engineering } from '$lib/messages/engineering';
  import { stages } from '$lib/messages/funnel';
  import { heldExplanations, heldReasonName } from '$lib/messages/queues';
  import { terms } from '$lib/messages/vocabulary';
  import Badge from '$lib/ui/Badge.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import { batchName } from '../batch-name';
  import Change from '../Change.svelte';
  import { CHANGED_FIGURES } from '../changed-figures';
  import LongTable from '../LongTable.svelte';
  import PackageName from '../PackageName.svelte';

  let { name, preview, children }: { name: string; preview: BackfillPreview; children: Snippet } = $props();
</script>

<Card title={backfills.dryRun({ name })} hint={backfills.wouldChange({ count: preview.days.length })} flush>
  <StatGrid columns={4}>
    {#each ['new', 'repeated', 'superseded', 'held'] as const as kind (kind)}
      <Stat label={backfills[kind]()} value={preview.reports[kind]} />
    {/each}
  </StatGrid>
  {#if preview.days.length > 0}
    <LongTable label={backfills.changedDays()} rows={preview.days}>
      {#snippet head()}
        <th>{engineering.day()}</th>
        <th>{terms.package()}</th>
        <th class="number">{engineering.runs()}</th>
        {#each CHANGED_FIGURES as figure (figure)}<th class="number">{stages[figure]()}</th>{/each}
      {/snippet}
      {#snippet row({ business_day, is_sealed, package_id, before, after })}
        <td>
          {business_day}
          {#if is_sealed}<Badge>{backfills.sealed()}</Badge>{/if}
        </td>
        <td class="text"><PackageName id={package_id} /></td>
        {#each ['run_count', ...CHANGED_FIGURES] as const as figure (figure)}
          <td class="number"><Change before={before[figure]} after={after[figure]} /></td>
        {/each}
      {/snippet}
    </LongTable>
  {/if}
  <div class="stack">
    {#if preview.earlier_load}
      {const earlier = $derived(preview.earlier_load)}
      <Notice tone="warn">
        {backfills[earlier.status === 'loaded' ? 'loadedBefore' : 'partlyLoadedBefore']()}
        <a href="?batch={encodeURIComponent(earlier.batch_id)}">{batchName(earlier)}</a>
      </Notice>
    {/if}
    {#each preview.held as { reason_code, count, first_run_id: run } (reason_code)}
      {const detail = $derived(wordFor(heldExplanations, reason_code))}
      <Notice tone="warn">{backfills.heldFor({ reason: heldReasonName(reason_code), count, run, detail })}</Notice>
    {/each}
    {@render children()}
  </div>
</Card>

<style>
  div {
    padding: var(--inset);
    border-top: 1px solid var(--border);
  }
</style>
