<!-- @component A box that scrolls through text from a site. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { label, lang, children }: { label: string; lang?: string; children: Snippet } = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard must be able to scroll it) -->
<div class="small" role="group" aria-label={label} tabindex="0" {lang}>{@render children()}</div>

<style>
  div {
    max-height: 14rem;
    padding: 10px 12px;
    overflow-y: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius-small);
    background: var(--page);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
