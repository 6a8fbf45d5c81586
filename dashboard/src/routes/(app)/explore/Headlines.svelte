<!-- @component Each measure's total and change. A click makes it the one that the rest of the page shows. -->
<script lang="ts">
  import type { Explore } from '$core/contracts/explore';
  import { EXPLORE_MEASURES, type ExploreMeasure } from '$core/figures';
  import Sparkline from '$lib/charts/Sparkline.svelte';
  import { LINE_COLOR } from '$lib/charts/trend-line';
  import Figure from '$lib/explore/Figure.svelte';
  import { figureOf, sparkOf, type Period } from '$lib/explore/periods';
  import type { Scope } from '$lib/explore/scope';
  import { deltaOf, measureName } from '$lib/explore/wording';
  import { explore } from '$lib/messages/explore';
  import Delta from '$lib/ui/Delta.svelte';
  import { hrefOf } from './location';

  const MAIN: ExploreMeasure[] = [
    'ingested_count',
    'candidate_count',
    'ingest_rate',
    'business_pass_count',
    'run_count',
    'failed_run_count',
  ];

  let { scope, data, periods }: { scope: Scope; data: Explore; periods: Period[] } = $props();

  const showsAll = $derived(scope.showsAllMeasures || !MAIN.includes(scope.measure));
  const measures = $derived(showsAll ? [...new Set([...MAIN, ...EXPLORE_MEASURES])] : MAIN);
  const fewer = $derived({
    showsAllMeasures: false,
    measure: MAIN.includes(scope.measure) ? scope.measure : 'ingested_count',
  } as const);
</script>

<div class="headlines" data-sveltekit-noscroll data-sveltekit-keepfocus>
  <div class="tiles">
    {#each measures as measure (measure)}
      {const value = $derived(figureOf(data.total, measure))}
      {const spark = $derived(sparkOf(periods, data, measure))}
      {const isCurrent = $derived(measure === scope.measure)}
      <a
        class="tile"
        href={hrefOf({ measure, showsAllMeasures: showsAll })}
        aria-current={isCurrent ? 'true' : undefined}
      >
        <span class="small name">{measureName(measure)}</span>
        <span class="figure">
          <strong><Figure {measure} {value} /></strong>
          {#if spark}
            <span class="spark" aria-hidden="true">
              <Sparkline values={spark} color={isCurrent ? LINE_COLOR : undefined} />
            </span>
          {/if}
        </span>
        {#if data.total.previous}
          <Delta {value} previous={figureOf(data.total.previous, measure)} {...deltaOf(measure)} />
        {/if}
      </a>
    {/each}
  </div>
  <a class="more" href={hrefOf(showsAll ? fewer : { showsAllMeasures: true })}>
    {showsAll ? explore.fewerMeasures() : explore.allMeasures()}
  </a>
</div>

<style>
  .headlines {
    position: relative;
    margin-bottom: 8px;
    border-bottom: 1px solid var(--border);
  }
  .tiles {
    display: grid;
    grid-template-columns: repeat(6, minmax(0, 1fr));
    gap: 1px;
    overflow: hidden;
  }
  .tile {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    padding: 14px var(--inset) 18px;
    color: inherit;
    text-decoration: none;
    outline-offset: -2px;
    box-shadow:
      1px 0 var(--border),
      0 1px var(--border);
  }
  .tile:hover {
    background: var(--page);
  }
  .name {
    color: var(--muted);
  }
  .tile[aria-current] {
    background: linear-gradient(var(--accent) 2px, color-mix(in srgb, var(--accent-soft) 55%, transparent) 0);
  }
  .tile[aria-current] .name {
    color: var(--accent);
    font-weight: 600;
  }
  /* A sparkline that does not fit beside its figure wraps out of sight. */
  .figure {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 0 4px;
    height: 2.375rem;
    overflow: hidden;
  }
  strong {
    font-size: clamp(1.25rem, 2vw, 1.5rem);
    font-weight: 650;
    letter-spacing: -0.02em;
    line-height: 2.375rem;
  }
  .more {
    position: absolute;
    bottom: 0;
    left: 50%;
    padding: 2px 10px;
    border: 1px solid var(--border);
    border-radius: 99px;
    background: var(--surface);
    color: var(--muted);
    font-size: 0.75rem;
    translate: -50% 50%;
  }
  @media (width < 1080px) {
    .tiles {
      grid-template-columns: repeat(3, minmax(0, 1fr));
    }
  }
  @media (width < 640px) {
    .tiles {
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }
    .tile {
      padding-block: 10px 14px;
    }
  }
</style>
