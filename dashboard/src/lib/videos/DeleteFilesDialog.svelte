<!-- @component Asks whether to delete the stored files of what is blocked, deletes them, and says what is left. -->
<script lang="ts">
  import { onDestroy } from 'svelte';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { addRefusals } from '$lib/api/describe-error';
  import { ON_DEMAND, Resource } from '$lib/api/resource.svelte';
  import { blockRefusals, blocks } from '$lib/messages/blocks';
  import { common } from '$lib/messages/common';
  import Button from '$lib/ui/Button.svelte';
  import Dialog from '$lib/ui/Dialog.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Notice from '$lib/ui/Notice.svelte';

  addRefusals(blockRefusals);

  let { block_ids, onclose }: { block_ids: string[]; onclose: () => void } = $props();

  const counted = new Resource(
    () => api.postEndpoint('/blocked-videos:delete-files', { body: { block_ids, dry_run: true } }),
    ON_DEMAND,
  );
  const action = new Action({ inline: true });
  let deletedCount = $state(0);
  let sharedCount = $state(0);
  let outside = $state<string[]>([]);
  // After a failure the next try goes on from here. Null once all is done.
  let cursor = $state<string | null>();
  let isOpen = true;
  onDestroy(() => (isOpen = false));

  async function deleteAll() {
    while (isOpen && cursor !== null) {
      const done = await api.post('/blocked-videos:delete-files', { body: { block_ids, cursor, confirm: true } });
      deletedCount += done.deleted.length;
      sharedCount += done.shared.length;
      outside.push(...done.outside);
      cursor = done.cursor;
    }
  }
  const isAsking = $derived(cursor !== null && Boolean(counted.data?.video_count));
</script>

<Dialog title={blocks.deleteTitle()} {onclose}>
  {#if cursor === null}
    <Notice tone={outside.length + sharedCount > 0 ? 'neutral' : 'good'}>
      {blocks.deleted({ count: deletedCount })}
    </Notice>
  {:else}
    <Loaded resource={counted}>
      {#snippet children({ video_count: count })}
        <p class="muted">{count > 0 ? blocks.deleteEffect({ count }) : blocks.nothingStored()}</p>
      {/snippet}
    </Loaded>
    {#if cursor}<Notice>{blocks.deletedSoFar({ count: deletedCount })}</Notice>{/if}
  {/if}
  {#if sharedCount > 0}<Notice tone="warn">{blocks.shared({ count: sharedCount })}</Notice>{/if}
  {#if outside.length > 0}
    <Notice tone="warn">{blocks.outside({ count: outside.length })}</Notice>
    <textarea class="small" rows="4" readonly aria-label={blocks.outsideFiles()} value={outside.join('\n')}></textarea>
  {/if}
  {#if action.error}<Notice tone="bad">{action.error}</Notice>{/if}
  <div class="row" style:justify-content="end">
    <Button onclick={onclose}>{isAsking ? common.cancel() : blocks.close()}</Button>
    {#if isAsking}
      <Button variant="danger" busy={action.busy} onclick={() => action.run({ call: deleteAll })}>
        {blocks.deleteForGood()}
      </Button>
    {/if}
  </div>
</Dialog>
