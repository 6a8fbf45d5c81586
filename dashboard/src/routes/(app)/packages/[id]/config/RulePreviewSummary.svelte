<!-- @component What all the rules on the page would have done to the package's recorded videos. -->
<script lang="ts">
  import { sumOf } from '$core/collections';
  import type { RulePreview } from '$core/contracts/rule-preview';
  import { formatCount, formatRange } from '$lib/i18n/format';
  import { joinSentences } from '$lib/i18n/join-sentences';
  import { rulePreview } from '$lib/messages/rule-preview';
  import { ruleNames } from '$lib/messages/rules';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import Table from '$lib/ui/Table.svelte';
  import RuleExamples from './RuleExamples.svelte';

  let { preview }: { preview: RulePreview } = $props();

  const COLUMNS = ['rejected_count', 'would_reject_count', 'undecided_count'] as const;

  const range = $derived(formatRange(preview));
  const rows = $derived.by(() => {
    const rules = preview.rules
      .filter((rule) => rule.enabled || rule.rejected_count > 0)
      .map((rule) => ({ ...rule, name: ruleNames[rule.rule_id]() }));
    const rejected_count = preview.other_rejected_count;
    const others = { name: rulePreview.otherRules(), rejected_count, would_reject_count: 0, undecided_count: 0 };
    return rejected_count > 0 ? [...rules, others] : rules;
  });
  const totalOf = (column: (typeof COLUMNS)[number]) => sumOf(rows, (row) => row[column]);
</script>

{#if preview.video_count === 0}
  <p class="small muted">{rulePreview.noVideos({ range })}</p>
{:else}
  <div class="stack">
    <p class="small muted">
      {joinSentences([
        rulePreview.scope({ range, count: preview.video_count }),
        ...(preview.sampled_count === null ? [] : [rulePreview.sampled({ count: preview.sampled_count })]),
      ])}
    </p>
    <div class="figures">
      <StatGrid columns={4}>
        <Stat label={rulePreview.passed()} value={preview.passed_count} />
        <Stat label={rulePreview.wouldPass()} value={preview.would_pass_count} />
        <Stat label={rulePreview.wouldReject()} value={totalOf('would_reject_count')} />
        <Stat label={rulePreview.undecided()} value={totalOf('undecided_count')} />
      </StatGrid>
    </div>
    {#if preview.undecided_count > 0}
      <p class="small muted">
        {rulePreview.whyUndecided({ passed: preview.undecided_passed_count, kept: preview.undecided_kept_count })}
      </p>
    {/if}
    {#if rows.length > 0}
      <div class="figures">
        <Table label={rulePreview.byRule()} {rows}>
          {#snippet head()}
            <th>{rulePreview.rule()}</th>
            <th class="number">{rulePreview.rejected()}</th>
            <th class="number">{rulePreview.wouldReject()}</th>
            <th class="number">{rulePreview.undecided()}</th>
          {/snippet}
          {#snippet row(rule)}
            <td>{rule.name}</td>
            {#each COLUMNS as column (column)}<td class="number">{formatCount(rule[column])}</td>{/each}
          {/snippet}
          {#snippet foot()}
            <td>{rulePreview.total()}</td>
            {#each COLUMNS as column (column)}<td class="number">{formatCount(totalOf(column))}</td>{/each}
          {/snippet}
        </Table>
      </div>
    {/if}
    <div class="changes">
      <RuleExamples change="lost" count={preview.lost_count} examples={preview.lost} />
      <RuleExamples change="gained" count={preview.gained_count} examples={preview.gained} />
    </div>
  </div>
{/if}

<style>
  .figures {
    min-width: 0;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
  .changes {
    display: grid;
    gap: var(--gap) 32px;
  }
  @media (width >= 700px) {
    .changes {
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }
  }
</style>
