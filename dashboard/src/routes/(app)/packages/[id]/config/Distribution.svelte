<!-- @component How one field is spread over the recorded videos, with the rule's limits drawn on it. -->
<script lang="ts">
  import { sumOf } from '$core/collections';
  import type { FieldDistribution } from '$core/contracts/rule-preview';
  import ShareBars, { type Share } from '$lib/charts/ShareBars.svelte';
  import { formatCompact, formatCount } from '$lib/i18n/format';
  import { wordFor } from '$lib/i18n/word-for';
  import { chartedFields, rulePreview } from '$lib/messages/rule-preview';
  import { availabilities } from '$lib/messages/rule-settings';

  type Bucket = FieldDistribution['buckets'][number];

  let { distribution }: { distribution: FieldDistribution } = $props();

  const { field, buckets, other_count, unknown_count } = $derived(distribution);
  const title = $derived(chartedFields[field]());
  const known = $derived(sumOf(buckets, (bucket) => bucket.video_count) + other_count);
  const tallest = $derived(Math.max(1, ...buckets.map((bucket) => bucket.video_count)));

  const colorOf = ({ is_allowed }: Bucket) => (is_allowed ? 'var(--series-0)' : 'var(--series-other)');
  const short = (value: number) => (value < 10_000 ? String(value) : formatCompact(value));

  function describe({ from, to, video_count, is_allowed }: Bucket): string {
    const ends = { from: String(from), to: String(to) };
    const range = rulePreview[from === null ? 'under' : to === null ? 'over' : 'between'](ends);
    return `${range}: ${formatCount(video_count)}${is_allowed ? '' : ` (${rulePreview.notAllowed()})`}`;
  }

  const shareOf = (bucket: Bucket): Share => ({
    key: `:${bucket.name}`,
    label: wordFor(field === 'availability' ? availabilities : {}, bucket.name ?? ''),
    detail: bucket.is_allowed ? undefined : rulePreview.notAllowed(),
    count: bucket.video_count,
    color: bucket.is_allowed ? undefined : 'var(--muted)',
  });
</script>

<figure>
  <figcaption class="row spread small">
    {title}
    {#if unknown_count > 0}<span class="muted">{rulePreview.unknown({ count: unknown_count })}</span>{/if}
  </figcaption>
  {#if known > 0 && (field === 'language' || field === 'availability')}
    {const others = $derived(
      other_count > 0 ? [{ key: 'others', label: rulePreview.otherNames(), count: other_count }] : [],
    )}
    <ShareBars label={title} shares={[...buckets.map(shareOf), ...others]} total={known} />
  {:else if known > 0}
    <div class="columns" role="img" aria-label="{title}. {buckets.map(describe).join('; ')}">
      {#each buckets as bucket, index (index)}
        <div class={['column', { limit: bucket.limit }]} title={describe(bucket)}>
          {#if bucket.video_count > 0}
            <span>{short(bucket.video_count)}</span>
            <div class="bar" style:--share={bucket.video_count / tallest} style:background={colorOf(bucket)}></div>
          {/if}
          {#if bucket.from !== null}<span class="edge">{short(bucket.from)}</span>{/if}
        </div>
      {/each}
    </div>
  {/if}
</figure>

<style>
  figure {
    display: grid;
    align-content: start;
    gap: 6px;
    min-width: 0;
    margin: 0;
  }
  .columns {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    height: 84px;
    margin-bottom: 18px;
    border-bottom: 1px solid var(--border-strong);
    color: var(--muted);
    font-size: 0.6875rem;
    white-space: nowrap;
  }
  .column {
    position: relative;
    display: flex;
    flex-direction: column;
    justify-content: end;
    text-align: center;
  }
  .bar {
    height: max(1px, 64px * var(--share));
    margin: 0 3px;
    border-radius: 3px 3px 0 0;
  }
  .edge {
    position: absolute;
    top: calc(100% + 2px);
    left: 0;
    translate: -50%;
  }
  .limit::before {
    content: '';
    position: absolute;
    inset: 0 auto -3px -1px;
    border-left: 2px dashed var(--bad);
  }
  .limit .edge {
    color: var(--bad);
    font-weight: 650;
  }
</style>
