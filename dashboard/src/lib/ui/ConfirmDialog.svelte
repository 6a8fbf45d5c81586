<script lang="ts">
  import { beforeNavigate } from '$app/navigation';
  import { common } from '$lib/messages/common';
  import Button from './Button.svelte';
  import { confirmation } from './confirm.svelte';
  import Dialog from './Dialog.svelte';
  import Notice from './Notice.svelte';

  const answer = (confirmed: boolean) => confirmation.open?.answer(confirmed);
  beforeNavigate(() => answer(false));
</script>

{#if confirmation.open}
  {const { title, effect, warning, option, verb, danger } = $derived(confirmation.open)}
  <Dialog {title} onclose={() => answer(false)}>
    <p class="muted">{effect}</p>
    {#if warning}<Notice tone="warn">{warning}</Notice>{/if}
    {#if option}
      <label>
        <input type="checkbox" onchange={(event) => option.onchange(event.currentTarget.checked)} />
        {option.label}
      </label>
    {/if}
    <div class="row" style:justify-content="end">
      <Button onclick={() => answer(false)}>{common.cancel()}</Button>
      <Button variant={danger ? 'danger' : 'primary'} onclick={() => answer(true)}>{verb}</Button>
    </div>
  </Dialog>
{/if}
