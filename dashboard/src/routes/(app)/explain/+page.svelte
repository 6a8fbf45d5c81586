<script lang="ts">
  import { countDays } from '$core/calendar';
  import type { Explanation } from '$core/contracts/explain';
  import { describeChange } from '$core/explain-wording';
  import { api } from '$lib/api/client';
  import { DRILL_DOWN, ON_DEMAND, Resource } from '$lib/api/resource.svelte';
  import { watchEvents } from '$lib/charts/events';
  import { formatDay, formatRange, formatTime } from '$lib/i18n/format';
  import { joinSentences } from '$lib/i18n/join-sentences';
  import { locale } from '$lib/i18n/locale';
  import { common } from '$lib/messages/common';
  import { explainText as text } from '$lib/messages/explain';
  import { overview } from '$lib/messages/overview';
  import { tabPath } from '$lib/packages/tab-path';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Delta from '$lib/ui/Delta.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Freshness from '$lib/ui/Freshness.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import { getDayRange, getParam } from '$lib/url-state';
  import Controls from './Controls.svelte';
  import LargePart from './LargePart.svelte';
  import { splitBySize } from './bars';
  import Waterfall from './Waterfall.svelte';

  const MOST_PACKAGES = 1000;

  const package_id = $derived(getParam('package_id'));
  const explanation = new Resource(
    () =>
      api.endpoint('/explain', {
        query: {
          ...getDayRange(),
          package_id,
          compare_from: getParam('compare_from'),
          compare_to: getParam('compare_to'),
        },
      }),
    DRILL_DOWN,
  );
  const packages = new Resource(
    () => api.endpoint('/strategy-packages', { query: { page_size: MOST_PACKAGES } }),
    ON_DEMAND,
  );

  const { large, small } = $derived(splitBySize(explanation.data?.parts ?? []));
  // The days between the two ranges count too: a change made then shows as well.
  const events = watchEvents(() => {
    const { data } = explanation;
    if (!data || large.length === 0) return null;
    const days = [data.from, data.to, data.compare.from, data.compare.to].sort();
    return { from: days[0], to: days[3], package_id: large.map((part) => part.package_id) };
  });

  function describeRanges({ compare, ...range }: Explanation): string {
    const sentences = [text.ranges({ now: formatRange(range), before: formatRange(compare) })];
    const [now, before] = [countDays(range), countDays(compare)];
    const cut = range.until ? range : compare;
    if (cut.until) {
      sentences.push(text.unfinished({ day: formatDay(cut.to), time: formatTime(cut.until).slice(11) }));
    } else if (now !== before) {
      sentences.push(text.unequal({ now, before }));
    }
    return joinSentences(sentences);
  }
</script>

<PageTitle title={text.title()} />
<div class="row spread">
  <div class="row">
    <h1>{text.title()}</h1>
    {#if explanation.data?.parts.some((part) => part.is_sample)}<Badge tone="warn">
        {common.includesSample()}
      </Badge>{/if}
  </div>
  <Freshness resource={explanation} updatedAt={explanation.data?.updated_at} />
</div>
<Controls answered={explanation.outdated ? undefined : explanation.data} packages={packages.data?.items ?? []} />
{#if explanation.data?.is_rebuilding}<Notice tone="warn">{overview.rebuilding()}</Notice>{/if}

<Loaded resource={explanation} height={480}>
  {#snippet children(data)}
    <div class="stack">
      <section class="card" aria-labelledby="change">
        <header class="row spread">
          <div>
            <div class="row headline">
              <h2 id="change">{describeChange(data, locale.current)}</h2>
              <Delta value={data.ingested_count} previous={data.previous_ingested_count} only="percent" />
            </div>
            <p class="small muted">{describeRanges(data)}</p>
          </div>
          {#if package_id}
            <Button href={tabPath(package_id, '', { from: data.from, to: data.to })}>{text.openPackage()}</Button>
          {/if}
        </header>
        {#if large.length === 0}
          <Empty title={text.noParts()} hint={text.noPartsHint()} />
        {:else}
          <div class="chart"><Waterfall {data} {large} {small} namesPackages={!package_id} /></div>
        {/if}
      </section>

      {#if large.length > 0}<h2 class="section">{text.largeParts()}</h2>{/if}
      {#each large as part, index (index)}
        <LargePart id="part-{index + 1}" {part} {data} events={events.items} namesPackage={!package_id} />
      {/each}

      <div class="method">
        <h2 class="section">{text.method()}</h2>
        <p class="small muted">{joinSentences([text.arithmetic(), text.notReported()])}</p>
      </div>
    </div>
  {/snippet}
</Loaded>

<style>
  header {
    padding: var(--inset);
    border-bottom: 1px solid var(--border);
  }
  .headline {
    align-items: baseline;
    gap: 0 12px;
    margin-bottom: 2px;
  }
  #change {
    font-size: clamp(1.125rem, 2vw, 1.5rem);
    font-weight: 650;
    letter-spacing: -0.02em;
  }
  .headline :global(span) {
    font-size: 0.9375rem;
  }
  .chart {
    padding: 12px var(--inset) 16px;
  }
  .section {
    margin-top: 8px;
  }
  .method p {
    max-width: 52rem;
    margin-top: 4px;
  }
</style>
