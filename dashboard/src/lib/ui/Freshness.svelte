<!-- @component When a resource was last refreshed, and when a report last changed its figures. -->
<script lang="ts">
  import { formatClock, formatTime } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';

  let { resource, updatedAt }: { resource: { loadedAt?: number; error: unknown }; updatedAt?: string | null } =
    $props();
</script>

{#if resource.loadedAt}
  <p class="small muted">
    <span class="swatch" style:background={resource.error ? 'var(--warn)' : 'var(--series-1)'}></span>
    {#if updatedAt}{common.dataUpdated({ time: formatTime(updatedAt) })} ·{/if}
    {common.refreshed({ time: formatClock(resource.loadedAt) })}
  </p>
{/if}

<style>
  span {
    width: 7px;
    height: 7px;
    margin: 0 3px 1px 0;
    border-radius: 50%;
  }
</style>
