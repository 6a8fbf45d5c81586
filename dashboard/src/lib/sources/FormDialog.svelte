<!-- @component A form in a modal. Its failure shows under the fields, which keep what was typed. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Action } from '$lib/api/action.svelte';
  import { common } from '$lib/messages/common';
  import Button from '$lib/ui/Button.svelte';
  import Dialog from '$lib/ui/Dialog.svelte';
  import Notice from '$lib/ui/Notice.svelte';

  interface Props {
    title: string;
    action: Action;
    verb: string;
    disabled?: boolean;
    onsubmit: () => void;
    onclose: () => void;
    children: Snippet;
  }
  let { title, action, verb, disabled, onsubmit, onclose, children }: Props = $props();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    onsubmit();
  }
</script>

<Dialog {title} {onclose}>
  <form class="stack" onsubmit={submit}>
    {@render children()}
    {#if action.error}<Notice tone="bad">{action.error}</Notice>{/if}
    <div class="row" style:justify-content="end">
      <Button onclick={onclose}>{common.cancel()}</Button>
      <Button type="submit" variant="primary" busy={action.busy} {disabled}>{verb}</Button>
    </div>
  </form>
</Dialog>

<style>
  form :global {
    fieldset {
      min-width: 0;
      margin: 0;
      padding: 0;
      border: 0;
    }
    legend {
      margin-bottom: 8px;
      padding: 0;
    }
    fieldset > label {
      display: flex;
      align-items: baseline;
      gap: 6px;
      padding: 3px 0;
      overflow-wrap: anywhere;
    }
  }
</style>
