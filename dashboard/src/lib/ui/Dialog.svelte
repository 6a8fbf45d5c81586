<!-- @component A modal that is open while it is rendered. The browser's own dialog traps focus and closes on Escape. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let {
    title,
    wide = false,
    onclose,
    children,
  }: { title: string; wide?: boolean; onclose: () => void; children: Snippet } = $props();

  function show(dialog: HTMLDialogElement) {
    const opener = document.activeElement;
    dialog.showModal();
    return () => void (opener instanceof HTMLElement && opener.focus());
  }
</script>

<dialog class={['card', { wide }]} aria-label={title} {onclose} {@attach show}>
  <div class="stack">
    <h2>{title}</h2>
    {@render children()}
  </div>
</dialog>

<style>
  dialog {
    width: 28rem;
    padding: 22px;
    color: inherit;
    box-shadow: var(--shadow-raised);
  }
  .wide {
    width: 52rem;
  }
  dialog::backdrop {
    background: rgb(10 12 18 / 50%);
  }
  h2 {
    font-size: 1.0625rem;
  }
</style>
