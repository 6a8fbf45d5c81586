<!-- @component From the videos ingested before to those ingested now, one part a row. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { ExplainPart, Explanation } from '$core/contracts/explain';
  import { describeCause, formatChange, nameCause } from '$core/explain-wording';
  import { formatCount, formatRange } from '$lib/i18n/format';
  import { locale } from '$lib/i18n/locale';
  import { common } from '$lib/messages/common';
  import { explainText as text } from '$lib/messages/explain';
  import Disclosure from '$lib/ui/Disclosure.svelte';
  import { getOpen, toggleOpen } from '$lib/url-state';
  import { evidencePath } from './evidence';
  import { scaleOf, stepsOf, sumChanges, type Step } from './bars';

  const MOST_LISTED = 100;

  interface Props {
    data: Explanation;
    large: ExplainPart[];
    small: ExplainPart[];
    namesPackages: boolean;
  }
  let { data, large, small, namesPackages }: Props = $props();

  const isOpen = $derived(getOpen('open').includes('other'));
  const steps = $derived(stepsOf(data.previous_ingested_count, large));
  const other = $derived({ from: data.ingested_count - sumChanges(small), to: data.ingested_count });
  const listed = $derived(isOpen ? stepsOf(other.from, small.slice(0, MOST_LISTED)) : []);
  const unlisted = $derived(isOpen ? small.length - listed.length : 0);
  const scale = $derived(
    scaleOf([data.previous_ingested_count, data.ingested_count, ...[...steps, ...listed].map(({ to }) => to)]),
  );
  const isCut = $derived(scale.origin > 0);

  const keyOf = ({ package_id, cause, rule_id }: ExplainPart) => `${package_id}/${cause}/${rule_id}`;
  const percent = (level: number) => `${100 * scale.at(level)}%`;
</script>

{#snippet bar({ from, to }: Step, kind: string | false = false)}
  <span class="track" aria-hidden="true">
    <span
      class={['bar', kind || (to < from ? 'down' : 'up')]}
      style:left={percent(Math.min(from, to))}
      style:right="calc(100% - {percent(Math.max(from, to))})"
    ></span>
  </span>
{/snippet}

{#snippet link(level: number)}
  <span class="link" aria-hidden="true"><span style:left={percent(level)}></span></span>
{/snippet}

{#snippet total(name: string, days: string, count: number, isFirst: boolean)}
  <li class="total">
    <span class="label">{name}<span class="small muted">{days}</span></span>
    {@render bar({ from: Math.max(scale.origin, 0), to: count }, isCut ? 'whole cut' : 'whole')}
    <strong>{formatCount(count)}</strong>
    {#if isFirst}{@render link(count)}{/if}
  </li>
{/snippet}

{#snippet step(place: Step, label: Snippet, kind: 'large' | 'other' | 'minor')}
  <li class={kind}>
    <span class="label">{@render label()}</span>
    {@render bar(place, kind === 'other' && isOpen && 'opened')}
    <strong class={{ fall: place.to < place.from, rise: place.to > place.from }}>
      {formatChange(place.to - place.from, locale.current)}
    </strong>
    {@render link(kind === 'other' && isOpen ? place.from : place.to)}
  </li>
{/snippet}

{#snippet packageOf({ package_name: name, is_sample }: ExplainPart)}
  {#if namesPackages}<span class="small muted">{is_sample ? common.sampleLabel({ name }) : name}</span>{/if}
{/snippet}

<ol aria-label={text.waterfall()}>
  {@render total(text.before(), formatRange(data.compare), data.previous_ingested_count, true)}
  {#each steps as part, index (keyOf(part))}
    {#snippet label()}
      <a href="#part-{index + 1}">{nameCause(part, locale.current)}</a>
      {@render packageOf(part)}
    {/snippet}
    {@render step(part, label, 'large')}
  {/each}
  {#if small.length > 0}
    {#snippet label()}
      <Disclosure
        label={text.other({ count: small.length })}
        open={isOpen}
        onclick={() => toggleOpen('open', 'other')}
      />
    {/snippet}
    {@render step(other, label, 'other')}
  {/if}
  {#each listed as part (keyOf(part))}
    {#snippet label()}
      <a class="small" href={evidencePath(part, data)}>{describeCause(part, locale.current)}</a>
      {@render packageOf(part)}
    {/snippet}
    {@render step(part, label, 'minor')}
  {/each}
  {#if unlisted > 0}
    {#snippet label()}<span class="small muted">{text.unlisted({ count: unlisted })}</span>{/snippet}
    {@render step({ from: listed.at(-1)?.to ?? other.from, to: other.to }, label, 'minor')}
  {/if}
  {@render total(text.now(), formatRange(data), data.ingested_count, false)}
</ol>
{#if isCut}<p class="small muted">{text.cutAxis()}</p>{/if}

<style>
  ol {
    --bar: 24px;
    display: grid;
    grid-template-columns: minmax(0, 19rem) minmax(0, 1fr) minmax(3.5rem, auto);
    column-gap: 20px;
    list-style: none;
  }
  li {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    align-items: center;
    min-height: 44px;
    margin-inline: -8px;
    padding-inline: 8px;
    border-radius: var(--radius-small);
  }
  li:hover {
    background: var(--page);
  }
  .label {
    display: grid;
    justify-items: start;
    padding-block: 5px;
    font-weight: 550;
    line-height: 1.35;
    overflow-wrap: anywhere;
  }
  .label :global(.small) {
    font-weight: 400;
  }
  a {
    color: inherit;
  }
  .large a {
    min-height: 24px;
    padding-top: 3px;
  }
  strong {
    grid-area: 1 / 3;
    font-size: 0.9375rem;
    font-weight: 650;
    text-align: right;
  }
  .fall {
    color: var(--bad);
  }
  .rise {
    color: var(--good);
  }
  .minor {
    --bar: 12px;
  }
  .minor .label {
    margin-left: 4px;
    padding-left: 12px;
    border-left: 1px solid var(--border-strong);
  }
  .minor strong {
    font-size: var(--text-small);
    font-weight: 500;
  }

  .track,
  .link {
    position: relative;
    grid-area: 1 / 2;
  }
  .track {
    z-index: 1;
    height: var(--bar);
  }
  .bar {
    position: absolute;
    inset-block: 0;
    min-width: 2px;
    border-radius: 3px;
  }
  .whole {
    background: var(--series-0);
  }
  .cut {
    mask: linear-gradient(90deg, transparent, #000 64px);
  }
  .up {
    background: var(--series-1);
  }
  .down {
    background: light-dark(#e5604d, #f0796a);
  }
  .opened {
    border: 1px dashed var(--muted);
  }
  /* The line that carries a level from this row's bar down to the next. */
  .link {
    align-self: stretch;
    pointer-events: none;
  }
  .link span {
    position: absolute;
    top: 50%;
    height: 100%;
    margin-left: -0.5px;
    border-left: 1px solid var(--border-strong);
  }
  p {
    margin-top: 8px;
  }

  @media (width < 640px) {
    ol {
      --bar: 12px;
      grid-template-columns: minmax(0, 1fr) auto;
      column-gap: 12px;
    }
    li {
      padding-bottom: 8px;
    }
    .minor {
      --bar: 6px;
    }
    strong {
      grid-area: 1 / 2;
    }
    .track {
      grid-area: 2 / 1 / auto / -1;
      border-radius: 3px;
      background: var(--subtle);
    }
    .link {
      display: none;
    }
  }
</style>
