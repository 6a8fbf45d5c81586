<script lang="ts">
  import type { Overlap, SourceOverlap } from '$core/contracts/overlap';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { ON_DEMAND } from '$lib/api/resource.svelte';
  import Legend from '$lib/charts/Legend.svelte';
  import SplitBar from '$lib/charts/SplitBar.svelte';
  import { formatShare } from '$lib/i18n/format';
  import { overlap as text } from '$lib/messages/budget';
  import { getOpenPackage } from '$lib/packages/context';
  import Card from '$lib/ui/Card.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import RangePicker from '$lib/ui/RangePicker.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import { getChoice, getDayRange } from '$lib/url-state';
  import { sourceVideosPath } from '$lib/videos/video-paths';
  import SourceName from './SourceName.svelte';
  import { KIND_COLORS } from './suggestion-kinds';

  const ORDERS = ['shared', 'written'] as const;
  const ORDER_NAMES = { shared: text.byShared, written: text.byWritten };
  const EXCLUSIVE = 'var(--series-1)';
  const SHARED = KIND_COLORS.covered;

  const open = getOpenPackage();
  const list = new PagedList<SourceOverlap, Overlap>(
    'overlap',
    (query) =>
      api.endpoint('/strategy-packages/{package_id}/overlap', {
        path: { package_id: open.id },
        query: { ...query, ...getDayRange(), sort: getChoice('sort', ORDERS) },
      }),
    ON_DEMAND,
  );
</script>

{#snippet row(source: SourceOverlap, scale: number)}
  {const { written_count: written, exclusive_count: exclusive, covered_by: cover } = $derived(source)}
  <li>
    <SourceName {source} />
    <div class="split small">
      <SplitBar
        parts={[
          { value: exclusive, color: EXCLUSIVE },
          { value: written - exclusive, color: SHARED },
        ]}
        {scale}
      />
      {written === 0 ? text.nothingWritten() : text.split({ written, exclusive })}
    </div>
    <p class="small muted">
      {#if cover}
        {text.coveredBy({ count: cover.shared_count, rest: written - exclusive })}
        <a href={sourceVideosPath({ ...cover, package_id: open.id })}>{cover.label}</a>
      {:else if written > 0}
        {text.nothingShared()}
      {/if}
    </p>
  </li>
{/snippet}

<RangePicker range={list.data} />
<Loaded resource={list} height={360}>
  {#snippet children({ totals, items }: Overlap)}
    <div class="stack">
      {#if totals.uncompared_write_count > 0}
        <Notice tone="warn">
          {text.uncompared({ runs: totals.uncompared_run_count, writes: totals.uncompared_write_count })}
        </Notice>
      {/if}
      {#if totals.video_count === 0}
        <div class="card"><Empty title={text.empty()} hint={text.emptyHint()} /></div>
      {:else}
        {const scale = $derived(Math.max(...items.map(({ written_count }) => written_count)))}
        <Card title={text.summary()} hideTitle flush>
          <StatGrid columns={4}>
            <Stat label={text.videos()} value={totals.video_count} />
            <Stat
              label={text.exclusiveVideos()}
              value={totals.exclusive_count}
              note={formatShare(totals.exclusive_count, totals.video_count)}
            />
            <Stat
              label={text.sharedVideos()}
              value={totals.shared_count}
              note={formatShare(totals.shared_count, totals.video_count)}
            />
            <Stat
              label={text.fullyCovered()}
              value={totals.fully_covered_source_count}
              note={text.ofSources({ count: totals.writing_source_count })}
              tone={totals.fully_covered_source_count > 0 ? 'warn' : 'neutral'}
            />
          </StatGrid>
        </Card>
        <Card title={text.title()} hint={text.hint()} flush>
          {#snippet actions()}
            <Legend
              entries={[
                { label: text.exclusive(), color: EXCLUSIVE },
                { label: text.shared(), color: SHARED },
              ]}
            />
            <Choice label={text.order()} param="sort" values={ORDERS} name={(order) => ORDER_NAMES[order]()} />
          {/snippet}
          <ul>
            {#each items as source (source.source_id)}{@render row(source, scale)}{/each}
          </ul>
          <Pager {list} />
        </Card>
      {/if}
    </div>
  {/snippet}
</Loaded>

<style>
  li {
    display: grid;
    align-items: center;
    gap: 4px 24px;
    padding: 9px var(--inset);
    border-top: 1px solid var(--border);
  }
  .split {
    display: grid;
    gap: 3px;
  }
  @media (width >= 860px) {
    li {
      grid-template-columns: minmax(0, 2fr) minmax(0, 4fr) minmax(0, 3fr);
    }
  }
</style>
