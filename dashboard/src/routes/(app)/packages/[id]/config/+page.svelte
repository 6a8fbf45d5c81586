<script lang="ts">
  import { config } from '$lib/messages/config';
  import { getOpenPackage } from '$lib/packages/context';
  import ImportCard from '$lib/packages/ImportCard.svelte';
  import PublishCard from '$lib/packages/PublishCard.svelte';
  import Notice from '$lib/ui/Notice.svelte';

  const open = getOpenPackage();
</script>

{#if open.current.status === 'completed'}
  <Notice>{config.readOnly()}</Notice>
{:else}
  <ImportCard packageId={open.id} />
  <PublishCard pack={open.current} />
{/if}
