<!-- @component A secret that the server will never show again. -->
<script lang="ts">
  import { admin } from '$lib/messages/admin';
  import Button from '$lib/ui/Button.svelte';
  import Dialog from '$lib/ui/Dialog.svelte';
  import Notice from '$lib/ui/Notice.svelte';

  let { title, label, secret, onclose }: { title: string; label: string; secret: string; onclose: () => void } =
    $props();
  let field: HTMLTextAreaElement | undefined;
  let outcome = $state<'copied' | 'copyByHand'>();

  async function copy() {
    field?.select();
    try {
      await navigator.clipboard.writeText(secret);
      outcome = 'copied';
    } catch {
      // A page served over plain HTTP has no clipboard.
      outcome = 'copyByHand';
    }
  }
</script>

<Dialog {title} {onclose}>
  <Notice tone="warn">{admin.shownOnce()}</Notice>
  <textarea readonly rows="2" aria-label={label} value={secret} bind:this={field}></textarea>
  <p class="small muted" role="status">{outcome && admin[outcome]()}</p>
  <div class="row" style:justify-content="end">
    <Button variant="primary" onclick={copy}>{admin.copy()}</Button>
    <Button onclick={onclose}>{admin.done()}</Button>
  </div>
</Dialog>

<style>
  textarea {
    font-family: var(--font-code);
    word-break: break-all;
    resize: none;
  }
  p:empty {
    position: absolute;
  }
</style>
