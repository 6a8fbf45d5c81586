<!-- @component One period of a stacked chart: its total, and each part with its share, those under "Other" too. -->
<script lang="ts">
  import { formatCount, formatShare } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import { sum, type Series } from './series';

  let { title, totalLabel, series, index }: { title: string; totalLabel?: string; series: Series[]; index: number } =
    $props();
  const withValue = <One extends Pick<Series, 'values'>>(one: One) => ({ ...one, value: one.values[index] ?? 0 });
  const parts = $derived(series.map(withValue));
  const membersOf = ({ members = [] }: Series) =>
    members
      .map(withValue)
      .filter(({ value }) => value > 0)
      .sort((a, b) => (a.count ?? 0) - (b.count ?? 0) || b.value - a.value);
  const total = $derived(sum(parts.map(({ value }) => value)));
</script>

<strong>{title}</strong>
<div class="parts">
  {#each parts as part (part.key)}
    <span class="swatch" style:background={part.color}></span>
    <span class="truncate">{part.label}</span>
    <span class="number">{formatCount(part.value)}</span>
    <span class="number muted">{formatShare(part.value, total)}</span>
    {#each membersOf(part) as member (member.key)}
      <span class="member truncate muted">{member.label}</span>
      <span class="number muted">{formatCount(member.value)}</span>
      <span class="number muted">{formatShare(member.value, total)}</span>
    {/each}
  {/each}
  <hr />
  <strong class="total">{totalLabel ?? common.total()}</strong>
  <strong class="number">{formatCount(total)}</strong>
</div>

<style>
  .parts {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto auto;
    align-items: center;
    gap: 2px 8px;
    margin-top: 6px;
  }
  strong {
    font-weight: 600;
  }
  hr {
    grid-column: 1 / -1;
    width: 100%;
    margin: 3px 0;
    border: 0;
    border-top: 1px solid var(--border);
  }
  .member {
    grid-column: 2;
    padding-left: 10px;
  }
  .total {
    grid-column: span 2;
  }
  .number {
    text-align: right;
  }
</style>
