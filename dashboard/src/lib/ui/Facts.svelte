<script lang="ts">
  import type { Snippet } from 'svelte';

  /** `children` are further `dt` and `dd` pairs, for values that are more than text. */
  let { facts, children }: { facts: [label: string, value: string][]; children?: Snippet } = $props();
</script>

<dl>
  {#each facts as [label, value] (label)}
    <dt>{label}</dt>
    <dd>{value}</dd>
  {/each}
  {@render children?.()}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 10px 20px;
    font-size: var(--text-small);
  }
  dl :global(dt) {
    color: var(--muted);
  }
  dd {
    white-space: pre-line;
  }
</style>
