<!-- @component How a figure moved against an earlier one: an arrow, the signed difference and the percentage. -->
<script lang="ts">
  import { DASH, formatCount, formatRate } from '$lib/i18n/format';
  import { delta } from '$lib/messages/delta';

  interface Props {
    value: number | null;
    previous: number | null;
    /** The direction that is good news. */
    better?: 'up' | 'down' | 'neither';
    /** A rate moves in percentage points. */
    isRate?: boolean;
    /** One part alone, for a narrow column. */
    only?: 'difference' | 'percent';
  }
  let { value, previous, better = 'up', isRate = false, only }: Props = $props();

  function describe(difference: number, before: number): string {
    const sign = difference > 0 ? '+' : '−';
    const size = Math.abs(difference);
    if (isRate) return delta.points({ points: sign + (size * 100).toFixed(1) });
    const amount = sign + formatCount(size);
    const percent = before === 0 ? delta.fromZero() : sign + formatRate(size / before);
    if (only) return only === 'percent' ? percent : amount;
    return `${amount} (${percent})`;
  }
</script>

{#if value === null || previous === null}
  <span title={delta.unknown()}>{DASH}</span>
{:else if Math.abs(value - previous) < 0.0005}
  <span>{delta.unchanged()}</span>
{:else}
  {const direction = $derived(value > previous ? 'up' : 'down')}
  <span
    class={[direction, better !== 'neither' && (direction === better ? 'good' : 'bad')]}
    title={delta.before({ value: isRate ? formatRate(previous) : formatCount(previous) })}
  >
    {describe(value - previous, previous)}
  </span>
{/if}

<style>
  span {
    color: var(--muted);
    font-size: 0.75rem;
    font-weight: 500;
    letter-spacing: 0;
    white-space: nowrap;
  }
  :is(.up, .down)::before {
    content: '';
    display: inline-block;
    width: 7px;
    height: 6px;
    margin: 0 4px 1px 0;
    background: currentColor;
    clip-path: polygon(50% 0, 100% 100%, 0 100%);
  }
  .down::before {
    rotate: 180deg;
  }
  .good {
    color: var(--good);
  }
  .bad {
    color: var(--bad);
  }
</style>
