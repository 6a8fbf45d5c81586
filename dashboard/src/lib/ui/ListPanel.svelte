<!-- @component A panel with one page of a list as a table, and the buttons that turn it. -->
<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';
  import type { PagedList } from '$lib/api/paged-list.svelte';
  import { common } from '$lib/messages/common';
  import Card, { type CardProps } from './Card.svelte';
  import Empty from './Empty.svelte';
  import Loaded from './Loaded.svelte';
  import Pager from './Pager.svelte';
  import Table from './Table.svelte';

  interface Props extends CardProps {
    list: PagedList<Item>;
    key: (item: Item) => string;
    empty?: string;
    head: Snippet;
    row: Snippet<[Item]>;
    detail?: Snippet<[Item]>;
    isOpen?: (item: Item) => boolean;
    /** Takes the table's place. */
    grid?: Snippet<[Item[]]>;
  }
  let { list, key, empty, head, row, detail, isOpen, grid, ...card }: Props = $props();
</script>

<Card {...card} flush>
  <Loaded resource={list}>
    {#snippet children({ items })}
      {#if items.length === 0}
        <Empty title={empty ?? common.empty()} />
      {:else if grid}
        {@render grid(items)}
      {:else}
        <Table label={card.title} rows={items} {key} {head} {row} {detail} {isOpen} />
      {/if}
    {/snippet}
  </Loaded>
  <Pager {list} />
</Card>
