<!-- @component The fields of an alert on a saved query. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { api } from '$lib/api/client';
  import { conditions, subscriptions } from '$lib/messages/subscriptions';
  import Field from '$lib/ui/Field.svelte';
  import Select from '$lib/ui/Select.svelte';
  import type { Draft } from './draft';

  let { typed = $bindable(), names }: { typed: Draft; names: Map<string, string> } = $props();
  const listId = $props.id();
  const hasThreshold = $derived(typed.type !== 'query_rows');
  let columns = $state.raw<string[]>([]);

  // Only a run tells a query's columns. If it fails, a name can still be typed, and Preview says why.
  async function suggestColumns(saved_query_id: string) {
    const rule = { type: 'query_rows', saved_query_id, period: 'day' } as const;
    const event = await api.post('/subscriptions:preview', { body: { name: rule.type, rule } }).catch(() => undefined);
    if (saved_query_id !== typed.saved_query_id) return;
    const table = event && 'query' in event.data ? event.data.query.table : null;
    columns = (table?.columns ?? []).filter(({ is_number }) => is_number).map(({ name }) => name);
    typed.column ||= columns[0] ?? '';
  }
  $effect(() => {
    const id = typed.saved_query_id;
    if (id && hasThreshold) untrack(() => void suggestColumns(id));
  });
</script>

<Select
  label={subscriptions.savedQuery()}
  hint={subscriptions.queryPeriodHint()}
  bind:value={() => typed.saved_query_id, (id) => Object.assign(typed, { saved_query_id: id, column: '' })}
  values={[...names.keys()]}
  name={(id) => names.get(id) ?? id}
/>
<div class="pair">
  <Select
    label={subscriptions.condition()}
    bind:value={typed.type}
    values={['query_rows', 'query_above', 'query_below']}
    name={(type) => conditions[type]()}
  />
  <Select
    label={subscriptions.period()}
    bind:value={typed.period}
    values={['day', 'week']}
    name={(period) => subscriptions[`${period}Period`]()}
  />
</div>
{#if hasThreshold}
  <div class="pair">
    <Field label={subscriptions.column()} list={listId} autocomplete="off" required bind:value={typed.column} />
    <Field
      label={subscriptions.threshold()}
      type="number"
      step="any"
      required
      bind:value={() => typed.threshold, (value) => (typed.threshold = String(value ?? ''))}
    />
  </div>
  <datalist id={listId}>
    {#each columns as column, index (index)}<option value={column}></option>{/each}
  </datalist>
{/if}
