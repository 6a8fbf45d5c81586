<script lang="ts">
  import Bell from '@lucide/svelte/icons/bell';
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { shell } from '$lib/messages/shell';

  const MOST_SHOWN = 99;

  let { isCurrent }: { isCurrent: boolean } = $props();
  const unread = new Resource(() => api.endpoint('/inbox/unread-count'), { refreshMs: 15_000 });
  const count = $derived(unread.data?.unread_count ?? 0);
  const label = $derived(count > 0 ? shell.inboxUnread({ count }) : shell.inbox());
</script>

<a href="/inbox" title={label} aria-label={label} aria-current={isCurrent ? 'true' : undefined}>
  <Bell size={17} aria-hidden="true" />
  {#if count > 0}<span>{count > MOST_SHOWN ? `${MOST_SHOWN}+` : count}</span>{/if}
</a>

<style>
  a {
    position: relative;
    display: grid;
    place-items: center;
    width: 34px;
    height: 34px;
    margin-right: 4px;
    border-radius: var(--radius-small);
    color: var(--muted);
  }
  a:hover,
  a[aria-current] {
    background: var(--subtle);
    color: var(--text);
  }
  span {
    position: absolute;
    top: 0;
    left: 17px;
    min-width: 16px;
    padding: 0 4px;
    border-radius: 99px;
    background: var(--accent);
    color: var(--on-accent);
    font-size: 0.6875rem;
    font-weight: 600;
    line-height: 16px;
    text-align: center;
  }
</style>
