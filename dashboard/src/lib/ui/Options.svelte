<!-- @component A group of radio buttons, each in its label. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { legend, children }: { legend: string; children: Snippet } = $props();
</script>

<fieldset>
  <legend>{legend}</legend>
  <div>{@render children()}</div>
</fieldset>

<style>
  legend {
    padding-bottom: 4px;
  }
  div {
    max-height: 14rem;
    overflow-y: auto;
  }
  div :global(label) {
    display: flex;
    align-items: baseline;
    gap: 6px;
    padding: 3px 0;
    overflow-wrap: anywhere;
  }
</style>
