<!-- @component The button that opens a row's details. -->
<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';

  let { label, open, onclick }: { label: string; open: boolean; onclick: () => void } = $props();
</script>

<button type="button" aria-expanded={open} {onclick}><ChevronRight size={14} aria-hidden="true" />{label}</button>

<style>
  button {
    display: inline-flex;
    align-items: center;
    gap: 2px;
    min-height: 24px;
    margin-left: -3px;
    padding: 0;
    border: 0;
    background: none;
    color: var(--accent);
    white-space: nowrap;
    cursor: pointer;
  }
  [aria-expanded='true'] :global(svg) {
    rotate: 90deg;
  }
</style>
