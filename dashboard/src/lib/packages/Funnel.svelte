<script lang="ts">
  import type { Metrics } from '$core/contracts/figures';
  import { formatShare } from '$lib/i18n/format';
  import { funnel, losses, stages } from '$lib/messages/funnel';
  import Count from '$lib/ui/Count.svelte';
  import { FUNNEL_STEPS } from './funnel-steps';
  import RejectingRules from './RejectingRules.svelte';

  const HIDDEN_AT_ZERO: readonly string[] = ['unexplained', 'download_pending'];

  let { packageId, metrics }: { packageId: string; metrics: Metrics } = $props();
  const fetched = $derived(metrics.candidate_count);
  const share = (count: number | null) => (count === null ? '' : formatShare(count, fetched));
</script>

<ol>
  {#each FUNNEL_STEPS as { stage, lost } (stage)}
    {const count = $derived(metrics[stage])}
    <li class="stage" data-stage={stage}>
      <span>{stages[stage]()}</span>
      <span class={['track', { unknown: count === null }]}>
        {#if count}<span class={['bar', { final: stage === 'ingested_count' }]} style:width="{(100 * count) / fetched}%"
          ></span>{/if}
      </span>
      <strong class="number"><Count value={count} /></strong>
      <span class="number small muted">{share(count)}</span>
    </li>
    {#each lost.filter((loss) => metrics.losses[loss] !== 0 || !HIDDEN_AT_ZERO.includes(loss)) as loss (loss)}
      {const count = $derived(metrics.losses[loss])}
      <li class="loss small muted" data-loss={loss}>
        <span class="name">{losses[loss]()}</span>
        <span class="number">{count ? '−' : ''}<Count value={count} /></span>
        <span class="number">{share(count)}</span>
      </li>
      {#if loss === 'rejected_by_rules' && count}<RejectingRules {packageId} {metrics} rejected={count} />{/if}
    {/each}
  {/each}
</ol>
{#if metrics.undeduplicated_count > 0}
  <p class="small muted">{funnel.undeduplicated({ count: metrics.undeduplicated_count })}</p>
{/if}

<style>
  ol {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto auto;
    gap: 7px 16px;
  }
  li {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    align-items: center;
  }
  .stage,
  strong {
    font-weight: 550;
  }
  .track {
    height: 26px;
    border-radius: var(--radius-small);
    background: var(--subtle);
  }
  .unknown {
    border: 1px dashed var(--border-strong);
    background: none;
  }
  .bar {
    display: block;
    min-width: 2px;
    height: 100%;
    border-radius: inherit;
    background: var(--series-0);
  }
  .final {
    background: var(--series-1);
  }
  .name {
    grid-column: 2;
  }
  .name::before {
    content: '↳ ' / '';
  }
  .number {
    text-align: right;
  }
  p {
    margin-top: 14px;
  }
  @media (width < 640px) {
    ol {
      column-gap: 10px;
    }
    .stage {
      row-gap: 4px;
    }
    .stage > :first-child,
    .name {
      grid-column: 1 / 3;
    }
    .track {
      grid-area: 2 / 1 / auto / -1;
      height: 12px;
    }
  }
</style>
