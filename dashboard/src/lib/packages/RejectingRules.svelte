<!-- @component The rows under the funnel's "rejected by rules": the largest rules, and a rest that completes the sum. -->
<script lang="ts">
  import { groupBy, sumOf } from '$core/collections';
  import type { Metrics } from '$core/contracts/figures';
  import { api } from '$lib/api/client';
  import { DRILL_DOWN, Resource } from '$lib/api/resource.svelte';
  import { formatCount, formatShare } from '$lib/i18n/format';
  import { funnel } from '$lib/messages/funnel';
  import { ruleName } from '$lib/messages/rules';
  import { ruleVideosPath } from '$lib/videos/video-paths';

  const MOST_RULES = 3;

  let { packageId, metrics, rejected }: { packageId: string; metrics: Metrics; rejected: number } = $props();

  const breakdown = new Resource(
    () =>
      api.endpoint('/strategy-packages/{package_id}/filter-breakdown', {
        path: { package_id: packageId },
        query: { from: metrics.from, to: metrics.to },
      }),
    DRILL_DOWN,
  );
  const stage = $derived(
    breakdown.outdated ? undefined : breakdown.data?.stages.find(({ stage }) => stage === 'business_passed'),
  );
  // A rule has a row for each of its versions.
  const largest = $derived(
    [...groupBy(stage?.rules ?? [], (rule) => rule.rule_id ?? '')]
      .map(([id, versions]) => ({ id, count: sumOf(versions, (rule) => rule.rejected_count) }))
      .filter(({ id, count }) => id && count > 0)
      .sort((a, b) => b.count - a.count)
      .slice(0, MOST_RULES),
  );
  const rest = $derived(rejected - sumOf(largest, ({ count }) => count));
</script>

{#snippet figures(count: number)}
  <span class="number">−{formatCount(count)}</span>
  <span class="number">{formatShare(count, metrics.candidate_count)}</span>
{/snippet}

{#each largest as { id, count } (id)}
  <li class="small muted" data-rule={id}>
    <span class="name"><a href={ruleVideosPath(packageId, id, metrics)}>{ruleName(id)}</a></span>
    {@render figures(count)}
  </li>
{/each}
{#if largest.length > 0 && rest > 0}
  <li class="small muted"><span class="name">{funnel.otherRules()}</span>{@render figures(rest)}</li>
{/if}

<style>
  li {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
  }
  .name {
    grid-column: 2;
    margin-left: 4px;
    padding-left: 12px;
    border-left: 1px solid var(--border-strong);
    overflow-wrap: anywhere;
  }
  .number {
    text-align: right;
  }
  @media (width < 640px) {
    .name {
      grid-column: 1 / 3;
    }
  }
</style>
