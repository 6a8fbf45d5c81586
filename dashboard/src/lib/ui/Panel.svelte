<!-- @component A card around a resource, with its loading, empty and error states. -->
<script lang="ts" generics="Data">
  import type { Snippet } from 'svelte';
  import type { Resource } from '$lib/api/resource.svelte';
  import { common } from '$lib/messages/common';
  import Card, { type CardProps } from './Card.svelte';
  import Empty from './Empty.svelte';
  import Loaded from './Loaded.svelte';

  interface Props extends CardProps {
    resource: Resource<Data>;
    /** The height to hold while loading, so that the page does not jump. */
    height?: number;
    isEmpty?: (data: Data) => boolean;
    empty?: string;
    emptyHint?: string;
    children: Snippet<[Data]>;
  }
  let { resource, height, isEmpty, empty, emptyHint, children: content, ...card }: Props = $props();
</script>

<Card {...card}>
  <Loaded {resource} {height}>
    {#snippet children(data)}
      {#if isEmpty?.(data)}
        <Empty title={empty ?? common.empty()} hint={emptyHint} />
      {:else}
        {@render content(data)}
      {/if}
    {/snippet}
  </Loaded>
</Card>
