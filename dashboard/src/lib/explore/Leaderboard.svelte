<!-- @component One dimension's values by the view's measure, each with its change and share. A click picks one. -->
<script lang="ts" module>
  export const FEW_ROWS = 7;
</script>

<script lang="ts">
  import { untrack } from 'svelte';
  import Check from '@lucide/svelte/icons/check';
  import type { ExploreRow, ExploreTotal } from '$core/contracts/explore';
  import { DASH, formatShare } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import { dimensionNames, explore } from '$lib/messages/explore';
  import Delta from '$lib/ui/Delta.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import { watchExplore, type Answer } from './answer.svelte';
  import Figure from './Figure.svelte';
  import { figureOf } from './periods';
  import { leaderboardRequest, type Scope } from './scope';
  import ValueName from './ValueName.svelte';
  import type { RankedDimension } from './view';
  import { deltaOf, labelOf, measureName } from './wording';

  const MANY = 1000;

  interface Props {
    scope: Scope;
    dimension: RankedDimension;
    /** The address at which it is shown in full. Without one, it is. */
    moreHref?: string;
    /** Keeps only the rows whose name holds this. */
    search?: string;
    /** For a holder that asks for the rows itself, and has its own card and title. */
    loaded?: Answer;
    onpick: (value: string) => void;
  }
  let { scope, dimension, moreHref, search = '', loaded, onpick }: Props = $props();

  const answer =
    untrack(() => loaded) ??
    watchExplore(
      () => scope,
      (asked) => leaderboardRequest(asked, dimension, moreHref ? FEW_ROWS : MANY),
    );
  const data = $derived(answer.resource.data);
  const measure = $derived(answer.scope.measure);
  const isCount = $derived(measure !== 'ingest_rate');
  const picked: string[] = $derived(scope.filters[dimension] ?? []);
  const title = $derived(dimensionNames[dimension]());

  const nameOf = (row: ExploreRow) => labelOf(dimension, row[dimension] ?? '', data?.labels);
  function matches(row: ExploreRow): boolean {
    const { label, detail = '' } = nameOf(row);
    return `${label} ${detail}`.toLowerCase().includes(search.trim().toLowerCase());
  }
  const named = $derived(data?.rows.filter((row) => !row.is_other) ?? []);
  const rows = $derived(named.filter(matches));
  const other = $derived(search ? undefined : data?.rows.find((row) => row.is_other));
  const longest = $derived(Math.max(...named.map((row) => figureOf(row, measure) ?? 0)) || 1);
</script>

{#snippet figures(row: ExploreTotal)}
  {const value = $derived(figureOf(row, measure))}
  {const total = $derived(figureOf(data?.total, measure))}
  <td class="value"><Figure {measure} {value} /></td>
  {#if row.previous}
    {const change = $derived({ value, previous: figureOf(row.previous, measure), ...deltaOf(measure) })}
    <td><Delta {...change} only="difference" /></td>
    {#if isCount}<td class="roomy"><Delta {...change} only="percent" /></td>{/if}
  {/if}
  {#if isCount}<td class="share muted">{value === null || total === null ? DASH : formatShare(value, total)}</td>{/if}
{/snippet}

<section class={loaded ? 'held' : 'card'} aria-label={loaded ? undefined : title}>
  {#if !loaded && (!data || rows.length === 0 || (answer.resource.error && answer.resource.outdated))}<h2 class="alone">
      {title}
    </h2>{/if}
  <Loaded resource={answer.resource} height={120}>
    {#snippet children({ compare, row_count })}
      {#if rows.length === 0}
        <p class="small muted">{row_count > 0 ? explore.noMatch() : explore.noRuns()}</p>
      {:else}
        <table class={['small', { filtered: picked.length > 0 }]} aria-label={title}>
          <thead>
            <tr>
              <th class="name">
                {#if loaded}{title}{:else}<h2 class="truncate">{title}</h2>{/if}
              </th>
              <th>{measureName(measure)}</th>
              {#if compare}
                <th>{explore.change()}</th>
                {#if isCount}<th class="roomy">{explore.changePercent()}</th>{/if}
              {/if}
              {#if isCount}<th>{explore.share()}</th>{/if}
            </tr>
          </thead>
          <tbody>
            {#each rows as row (row[dimension])}
              {const value = $derived(row[dimension] ?? '')}
              {const isPicked = $derived(picked.includes(value))}
              <tr class={['pickable', { picked: isPicked }]}>
                <td class="name" style:--length="{(100 * (figureOf(row, measure) ?? 0)) / longest}%">
                  <button type="button" aria-pressed={isPicked} disabled={!value} onclick={() => onpick(value)}>
                    {#if isPicked}<Check size={14} strokeWidth={3} />{/if}
                    <ValueName of={nameOf(row)} />
                  </button>
                </td>
                {@render figures(row)}
              </tr>
            {/each}
            {#if other}
              <tr class="muted">
                <td class="name truncate other">{common.otherCount({ count: row_count - named.length })}</td>
                {@render figures(other)}
              </tr>
            {/if}
          </tbody>
        </table>
        {#if other && moreHref}
          <a class="small" href={moreHref} data-sveltekit-noscroll>
            {row_count > MANY ? explore.seeFirst({ count: MANY }) : explore.seeMore({ count: row_count })}
          </a>
        {/if}
      {/if}
    {/snippet}
  </Loaded>
</section>

<style>
  section {
    min-width: 0;
    padding: 10px calc(var(--inset) - 8px) 12px;
    container-type: inline-size;
  }
  .held {
    padding-block: 0;
  }
  h2 {
    color: var(--text);
  }
  .alone,
  p,
  a {
    display: block;
    width: fit-content;
    padding: 4px 8px;
  }
  table {
    width: 100%;
    border-spacing: 0 2px;
  }
  th,
  td {
    padding: 0 8px;
    text-align: right;
    white-space: nowrap;
  }
  th {
    padding-bottom: 4px;
    color: var(--muted);
    font-size: 0.75rem;
    font-weight: 500;
    vertical-align: baseline;
  }
  /* The name takes what the figures leave, so that no digit is ever cut. */
  .name {
    width: 100%;
    max-width: 0;
    text-align: left;
  }
  .other {
    padding-block: 4px;
  }
  .pickable {
    position: relative;
  }
  .pickable:hover {
    background: var(--page);
  }
  .pickable .name {
    --strength: 14%;
    padding: 0;
    border-radius: 4px;
    background: linear-gradient(
      90deg,
      color-mix(in srgb, var(--series-0) var(--strength), transparent) var(--length),
      transparent 0
    );
  }
  .filtered .pickable:not(.picked) .name {
    --strength: 6%;
  }
  .filtered .pickable:not(.picked) {
    color: var(--muted);
  }
  .picked {
    font-weight: 600;
  }
  .value {
    font-weight: 550;
  }
  .share {
    font-size: 0.75rem;
  }
  button {
    display: flex;
    align-items: center;
    gap: 5px;
    width: 100%;
    padding: 4px 8px;
    border: 0;
    border-radius: 4px;
    background: none;
    text-align: left;
    cursor: pointer;
  }
  /* The whole row is the target. */
  button::after {
    content: '';
    position: absolute;
    inset: 0;
  }
  button > :global(*) {
    position: relative;
    z-index: 1;
  }
  button > :global(svg) {
    flex: none;
    color: var(--accent);
  }
  @container (width < 30rem) {
    .roomy {
      display: none;
    }
    :is(th, td):not(.name) {
      padding-inline: 6px 4px;
    }
    th:not(.name) {
      white-space: normal;
      word-break: keep-all;
    }
  }
</style>
