<!-- @component A form whose failure shows under its fields, which keep what was typed. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Action } from '$lib/api/action.svelte';
  import Button from './Button.svelte';
  import Notice from './Notice.svelte';

  let { action, verb, onsubmit, children }: { action: Action; verb: string; onsubmit: () => void; children: Snippet } =
    $props();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    onsubmit();
  }
</script>

<form class="stack" onsubmit={submit}>
  {@render children()}
  {#if action.error}<Notice tone="bad">{action.error}</Notice>{/if}
  <div><Button type="submit" variant="primary" busy={action.busy}>{verb}</Button></div>
</form>
