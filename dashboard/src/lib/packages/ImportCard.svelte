<script lang="ts">
  import { SOURCE_TYPES } from '$core/vocabulary';
  import { importing } from '$lib/messages/importing';
  import { sourceTypes } from '$lib/messages/vocabulary';
  import Card from '$lib/ui/Card.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import { getChoice } from '$lib/url-state';
  import ImportForm from './ImportForm.svelte';

  let { packageId, isUnfinished = $bindable(false) }: { packageId: string; isUnfinished?: boolean } = $props();
  const type = $derived(getChoice('import', SOURCE_TYPES));
</script>

<Card title={importing.title()} hint={importing.hint()}>
  {#snippet actions()}
    <Choice label={importing.type()} param="import" values={SOURCE_TYPES} name={(value) => sourceTypes[value]()} />
  {/snippet}
  {#key type}<ImportForm
      list={{ package_id: packageId, type }}
      onunfinished={(value) => (isUnfinished = value)}
    />{/key}
</Card>
