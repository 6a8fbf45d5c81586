<!-- @component The saved queries of a digest: a list that adds one, and each as a button that removes it. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { MAX_DIGEST_QUERIES, TABLE_LIMITS } from '$core/subscribed-queries';
  import { subscriptions } from '$lib/messages/subscriptions';
  import Button from '$lib/ui/Button.svelte';
  import Select from '$lib/ui/Select.svelte';

  let { ids = $bindable(), names }: { ids: string[]; names: Map<string, string> } = $props();
  const offered = $derived(ids.length < MAX_DIGEST_QUERIES ? [...names.keys()].filter((id) => !ids.includes(id)) : []);
</script>

{#key ids}
  <Select
    label={subscriptions.digestQueries()}
    hint={subscriptions.digestQueriesHint({ most: MAX_DIGEST_QUERIES, ...TABLE_LIMITS })}
    bind:value={() => '', (id) => id && (ids = [...ids, id])}
    values={['', ...offered]}
    name={(id) => names.get(id) ?? (ids.length > 0 ? subscriptions.addAnother() : subscriptions.noQuery())}
  />
{/key}
{#if ids.length > 0}
  <div class="row">
    {#each ids as id (id)}
      <Button onclick={() => (ids = ids.filter((other) => other !== id))}>
        <span class="visually-hidden">{subscriptions.removeFilter()}</span>
        <span class="truncate">{names.get(id) ?? id}</span>
        <X size={14} aria-hidden="true" />
      </Button>
    {/each}
  </div>
{/if}

<style>
  div {
    gap: 6px;
  }
  .truncate {
    max-width: 220px;
  }
</style>
