<!-- @component A column's heading that sorts by it. `order` is left out while the list is sorted by something else. -->
<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import type { SortOrder } from '$core/contracts/lists';
  import { hrefWith, type Params } from '$lib/url-state';

  interface Props {
    label: string;
    order: SortOrder | undefined;
    /** What a click sets. */
    next: Params;
    isNumber?: boolean;
  }
  let { label, order, next, isNumber = true }: Props = $props();
  const Arrow = $derived(order === 'asc' ? ArrowUp : ArrowDown);
</script>

<th class={{ number: isNumber }} aria-sort={order && (order === 'asc' ? 'ascending' : 'descending')}>
  <a href={hrefWith(next)} data-sveltekit-noscroll data-sveltekit-keepfocus>
    {label}{#if order}<Arrow size={12} aria-hidden="true" />{/if}
  </a>
</th>

<style>
  a {
    display: inline-flex;
    align-items: center;
    gap: 2px;
    color: inherit;
    text-decoration: underline dotted;
    text-underline-offset: 3px;
  }
  a :global(svg) {
    flex: none;
  }
  th[aria-sort] a {
    color: var(--text);
  }
</style>
