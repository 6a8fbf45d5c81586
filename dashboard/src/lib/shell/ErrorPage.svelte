<script lang="ts">
  import { page } from '$app/state';
  import { common } from '$lib/messages/common';
  import { shell } from '$lib/messages/shell';
  import EntryPage from './EntryPage.svelte';
  import Button from '$lib/ui/Button.svelte';
</script>

{#if page.status === 404}
  <EntryPage title={shell.notFound()}><Button href="/">{shell.backToOverview()}</Button></EntryPage>
{:else}
  <EntryPage title={common.loadFailed()}>
    <p class="muted">{page.error?.message}</p>
    <Button onclick={() => location.reload()}>{common.retry()}</Button>
  </EntryPage>
{/if}
