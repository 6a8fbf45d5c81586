<!-- @component A line of the side panel that does something when pressed. -->
<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements';

  let { children, ...rest }: HTMLButtonAttributes = $props();
</script>

<button type="button" {...rest}>{@render children?.()}</button>

<style>
  button {
    display: grid;
    width: 100%;
    padding: 6px 8px;
    border: 0;
    border-radius: var(--radius-small);
    background: none;
    text-align: left;
    overflow-wrap: anywhere;
    outline-offset: -2px;
    cursor: pointer;
  }
  button:hover,
  button[aria-current='true'] {
    background: var(--subtle);
  }
</style>
