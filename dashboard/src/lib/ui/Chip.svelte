<!-- @component A filter that is in force. A click removes it, which `action` says to screen readers. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';

  interface Props {
    name: string;
    action: string;
    onclick: () => void;
    children: Snippet;
  }
  let { name, action, onclick, children }: Props = $props();
</script>

<button type="button" {onclick}>
  <span class="visually-hidden">{action}</span>
  <span class="name">{name}</span>
  {@render children()}
  <X size={14} />
</button>

<style>
  button {
    position: relative;
    display: flex;
    align-items: center;
    gap: 6px;
    max-width: min(26rem, 100%);
    padding: 4px 8px 4px 12px;
    border: 1px solid color-mix(in srgb, var(--accent) 30%, transparent);
    border-radius: 99px;
    background: var(--accent-soft);
    font-weight: 500;
    cursor: pointer;
  }
  button:hover {
    border-color: var(--accent);
  }
  .name,
  button > :global(svg) {
    flex: none;
    color: var(--accent);
  }
</style>
