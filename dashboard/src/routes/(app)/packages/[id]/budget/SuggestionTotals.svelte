<script lang="ts">
  import type { Suggestions } from '$core/contracts/suggestions';
  import Legend from '$lib/charts/Legend.svelte';
  import { OTHER_COLOR, sum } from '$lib/charts/series';
  import SplitBar from '$lib/charts/SplitBar.svelte';
  import { formatShare } from '$lib/i18n/format';
  import { suggestionKinds, suggestions as text } from '$lib/messages/suggestions';
  import Card from '$lib/ui/Card.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import { describeRange, KIND_COLORS, PAUSED_KINDS, wholeTasks } from './suggestion-kinds';

  let { data }: { data: Suggestions } = $props();

  const totals = $derived(data.totals);
  const wasted = $derived(
    PAUSED_KINDS.map((kind) => ({
      name: suggestionKinds[kind](),
      value: totals.by_kind[kind].tasks_saved_30d,
      color: KIND_COLORS[kind],
    })),
  );
  const saved = $derived(sum(wasted.map(({ value }) => value)));
  const parts = $derived(
    [...wasted, { name: text.kept(), value: totals.tasks_30d - saved, color: OTHER_COLOR }]
      .filter(({ value }) => value > 0)
      .map((part) => ({ ...part, label: `${part.name} ${formatShare(part.value, totals.tasks_30d)}` })),
  );
</script>

<Card title={text.summary()} hint={text.summaryHint({ range: describeRange(data) })} flush>
  <StatGrid columns={4}>
    <Stat label={text.saved()} value={wholeTasks(saved)} note={formatShare(saved, totals.tasks_30d)} tone="good" />
    <Stat
      label={text.lost()}
      value={totals.lost_count}
      note={text.of({ count: totals.video_count })}
      tone={totals.lost_count > 0 ? 'warn' : 'neutral'}
    />
    <Stat label={text.added()} value={wholeTasks(totals.by_kind.saturated.tasks_saved_30d)} />
    <Stat label={text.sources()} value={totals.source_count} note={text.of({ count: totals.running_source_count })} />
  </StatGrid>
  <figure>
    <figcaption class="small">{text.spending({ count: wholeTasks(totals.tasks_30d) })}</figcaption>
    <SplitBar {parts} />
    <Legend entries={parts} />
  </figure>
</Card>

<style>
  figure {
    display: grid;
    gap: 8px;
    padding: 14px var(--inset) 16px;
    border-top: 1px solid var(--border);
  }
</style>
