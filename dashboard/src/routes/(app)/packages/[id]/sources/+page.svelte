<script lang="ts">
  import { SOURCE_TYPES } from '$core/vocabulary';
  import { common } from '$lib/messages/common';
  import { sources } from '$lib/messages/sources';
  import { sourceTypes } from '$lib/messages/vocabulary';
  import { getOpenPackage } from '$lib/packages/context';
  import Choice from '$lib/ui/Choice.svelte';
  import { getChoice } from '$lib/url-state';
  import SourceList from './SourceList.svelte';

  const VIEWS = ['all', ...SOURCE_TYPES] as const;

  const open = getOpenPackage();
  const view = $derived(getChoice('type', VIEWS));
</script>

<Choice
  label={sources.type()}
  param="type"
  values={VIEWS}
  name={(value) => (value === 'all' ? common.all() : sourceTypes[value]())}
/>
{#each view === 'all' ? SOURCE_TYPES : [view] as type (type)}
  <SourceList packageId={open.id} {type} />
{/each}
