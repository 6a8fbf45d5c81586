<!-- @component One large part in a sentence, with its evidence and the sources that moved it most. -->
<script lang="ts">
  import type { ChartEvent } from '$core/contracts/events';
  import type { ExplainPart, Explanation } from '$core/contracts/explain';
  import { describeCause, formatChange, formatMovement } from '$core/explain-wording';
  import EventList from '$lib/charts/EventList.svelte';
  import { DASH } from '$lib/i18n/format';
  import { locale } from '$lib/i18n/locale';
  import { evidenceNames, explainText as text } from '$lib/messages/explain';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import { tabPath } from '$lib/packages/tab-path';
  import Button from '$lib/ui/Button.svelte';
  import { hrefWith } from '$lib/url-state';
  import { bearsOn, evidenceName, evidencePath } from './evidence';

  interface Props {
    id: string;
    part: ExplainPart;
    data: Explanation;
    events: ChartEvent[];
    namesPackage: boolean;
  }
  let { id, part, data, events, namesPackage }: Props = $props();

  const related = $derived(events.filter((event) => bearsOn(event, part)));
  const days = $derived({ from: data.from, to: data.to });
</script>

<article {id} class="card" aria-labelledby="{id}-title">
  <div class="stack">
    <header>
      <strong class={part.change < 0 ? 'fall' : 'rise'}>{formatChange(part.change, locale.current)}</strong>
      <div>
        <h3 id="{id}-title">{describeCause(part, locale.current)}</h3>
        {#if namesPackage}
          <div class="row small">
            <a href={tabPath(part.package_id, '', days)}>{part.package_name}</a>
            <SampleBadge of={part} />
          </div>
        {/if}
      </div>
    </header>
    {#if related.length > 0}
      <div class="events">
        <h4 class="small muted">{text.whatChanged()}</h4>
        <EventList events={related} isTruncated={false} />
      </div>
    {/if}
    <div class="row">
      <Button href={evidencePath(part, data)}>{evidenceName(part)}</Button>
      <Button variant="quiet" href={evidencePath(part, data.compare)}>{evidenceNames.before()}</Button>
      {#if part.cause === 'runs'}
        <Button variant="quiet" href={tabPath(part.package_id, 'daily', days)}>{evidenceNames.periods()}</Button>
      {/if}
      {#if namesPackage}
        <Button variant="quiet" href={hrefWith({ package_id: part.package_id })}>{text.onlyThis()}</Button>
      {/if}
    </div>
  </div>
  {#if part.sources.length > 0}
    <table class="small">
      <thead>
        <tr><th>{text.movedSources()}</th><th>{text.wasAndIs()}</th><th>{text.effect()}</th></tr>
      </thead>
      <tbody>
        {#each part.sources as source (source.source_id)}
          {const { before, now } = $derived(formatMovement({ ...source, cause: part.cause }, locale.current))}
          <tr>
            <td><a href={evidencePath(part, data, source)}>{source.label}</a></td>
            <td><span class="muted">{before ?? DASH} →</span> {now ?? DASH}</td>
            <td>{formatChange(source.change, locale.current)}</td>
          </tr>
        {/each}
      </tbody>
    </table>
  {/if}
</article>

<style>
  article {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-items: start;
    gap: var(--gap) 40px;
    padding: var(--inset);
    scroll-margin-top: 72px;
  }
  article:target {
    border-color: var(--accent);
  }
  header {
    display: flex;
    align-items: start;
    gap: 14px;
  }
  header > div {
    display: grid;
    gap: 2px;
    min-width: 0;
  }
  header a {
    overflow-wrap: anywhere;
  }
  strong {
    flex: none;
    min-width: 4rem;
    padding: 6px 10px;
    border-radius: var(--radius-small);
    font-size: 1.125rem;
    font-weight: 650;
    text-align: center;
  }
  .fall {
    background: var(--bad-soft);
    color: var(--bad);
  }
  .rise {
    background: var(--good-soft);
    color: var(--good);
  }
  h4 {
    margin: 0 0 6px;
    font-weight: 500;
  }
  .events :global(.card) {
    box-shadow: none;
  }
  table {
    width: 100%;
    border-collapse: collapse;
  }
  th,
  td {
    padding: 6px 0 6px 14px;
    text-align: right;
    white-space: nowrap;
  }
  th {
    padding-top: 0;
    color: var(--muted);
    font-size: 0.75rem;
    font-weight: 500;
  }
  td {
    border-top: 1px solid var(--border);
  }
  tr > :first-child {
    padding-left: 0;
    overflow-wrap: anywhere;
    text-align: left;
    white-space: normal;
  }
  td:last-child {
    font-weight: 600;
  }
  @media (width >= 1000px) {
    article {
      grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
    }
  }
</style>
