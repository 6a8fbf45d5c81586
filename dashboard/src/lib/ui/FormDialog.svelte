<!-- @component A form in a dialog. It closes once `save` succeeds; a failure shows under what was typed. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { Action, type Asking } from '$lib/api/action.svelte';
  import { common } from '$lib/messages/common';
  import Button from './Button.svelte';
  import Dialog from './Dialog.svelte';
  import Notice from './Notice.svelte';

  interface Props {
    title: string;
    verb: string;
    confirm?: Asking;
    save: () => Promise<unknown>;
    /** The toast that follows success. */
    done?: () => string;
    onclose: () => void;
    children: Snippet;
  }
  let { title, verb, confirm, save, done, onclose, children }: Props = $props();
  const action = new Action({ inline: true });

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    if (await action.run({ confirm, call: save, done })) onclose();
  }
</script>

<Dialog {title} {onclose}>
  <form class="stack" onsubmit={submit}>
    {@render children()}
    {#if action.error}<Notice tone="bad">{action.error}</Notice>{/if}
    <div class="row" style:justify-content="end">
      <Button onclick={onclose}>{common.cancel()}</Button>
      <Button type="submit" variant="primary" busy={action.busy}>{verb}</Button>
    </div>
  </form>
</Dialog>
