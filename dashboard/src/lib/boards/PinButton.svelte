<!-- @component Pins a saved query as it is saved, so it waits while the page shows something else. -->
<script lang="ts">
  import type { SavedQuery } from '$core/contracts/sql';
  import { boards } from '$lib/messages/boards';
  import Button from '$lib/ui/Button.svelte';
  import PinDialog from './PinDialog.svelte';

  let { savedQuery, isChanged }: { savedQuery: SavedQuery; isChanged: boolean } = $props();
  let isOpen = $state(false);
</script>

<Button disabled={isChanged} title={isChanged ? boards.saveFirst() : undefined} onclick={() => (isOpen = true)}>
  {boards.pin()}
</Button>
{#if isOpen}
  <PinDialog
    content={{ saved_query_id: savedQuery.saved_query_id, query_updated_at: savedQuery.updated_at }}
    usualTitle={savedQuery.name}
    onclose={() => (isOpen = false)}
  >
    <p class="small muted">{boards.queryHint()}</p>
  </PinDialog>
{/if}
