<!-- @component A thin bar of parts. It only illustrates figures that stand beside it as text. -->
<script lang="ts" module>
  export interface Part {
    value: number;
    color: string;
    /** An estimate is striped. */
    isEstimate?: boolean;
  }
</script>

<script lang="ts">
  import { sum } from './series';

  /** `scale` is the value of the full width, so that several bars compare. By default the parts fill it. */
  let { parts, scale }: { parts: Part[]; scale?: number } = $props();
  const full = $derived(scale ?? sum(parts.map(({ value }) => value)));
</script>

<div aria-hidden="true">
  {#each parts.filter(({ value }) => value > 0) as { value, color, isEstimate }, index (index)}
    <span class={{ striped: isEstimate }} style:width="{(100 * value) / full}%" style:background-color={color}></span>
  {/each}
</div>

<style>
  div {
    display: flex;
    gap: 1px;
    height: 10px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--subtle);
  }
  span {
    min-width: 2px;
  }
  .striped {
    background-image: repeating-linear-gradient(135deg, transparent 0 15%, var(--surface) 0 25%);
    background-size: 16px 16px;
  }
</style>
