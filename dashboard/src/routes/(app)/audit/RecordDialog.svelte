<!-- @component All of one audit record. -->
<script lang="ts">
  import type { AuditRecord } from '$core/contracts/audit';
  import { formatTime } from '$lib/i18n/format';
  import { wordFor } from '$lib/i18n/word-for';
  import { audit, auditActions } from '$lib/messages/audit';
  import { auditFields } from '$lib/messages/audit-fields';
  import { terms } from '$lib/messages/vocabulary';
  import Button from '$lib/ui/Button.svelte';
  import Dialog from '$lib/ui/Dialog.svelte';
  import Facts from '$lib/ui/Facts.svelte';
  import { fieldsOf } from './changes';

  const ORIGIN = ['package_id', 'source_id', 'batch_id', 'file_sha256', 'row_number', 'idempotency_key'] as const;
  const RELATED = [
    ['package_id', audit.samePackage],
    ['source_id', audit.sameSource],
    ['batch_id', audit.sameBatch],
  ] as const;

  let { record, onclose }: { record: AuditRecord; onclose: () => void } = $props();

  const fields = $derived(fieldsOf(record));
  const sides = $derived(
    (['before', 'after'] as const).filter((side) => fields.some((field) => field[side] !== undefined)),
  );
  const facts = $derived.by(() => {
    const all: [string, string | number | null][] = [
      [audit.time(), formatTime(record.created_at)],
      [audit.actor(), record.actor],
      [audit.action(), record.action],
      [terms.package(), record.package_name],
      ...ORIGIN.map((name): [string, string | number | null] => [auditFields[name](), record[name]]),
    ];
    return all.flatMap(([label, value]): [string, string][] => (value === null ? [] : [[label, String(value)]]));
  });
</script>

<div class="wide">
  <Dialog title={wordFor(auditActions, record.action)} {onclose}>
    <Facts {facts} />
    <div class="row small related">
      {#each RELATED as [name, label] (name)}
        {const id = $derived(record[name])}
        {#if id}<a href="/audit?{name}={encodeURIComponent(id)}" onclick={onclose}>{label()}</a>{/if}
      {/each}
    </div>
    {#if fields.length > 0}
      <table class="small" aria-label={audit.change()}>
        <thead>
          <tr>
            <th>{audit.field()}</th>
            {#each sides as side (side)}<th>{audit[side]()}</th>{/each}
          </tr>
        </thead>
        <tbody>
          {#each fields as field (field.path)}
            <tr class={{ changed: field.isChanged }}>
              <th scope="row" title={field.path}>{field.label}</th>
              {#each sides as side (side)}<td>{field[side]}</td>{/each}
            </tr>
          {/each}
        </tbody>
      </table>
    {/if}
    <div class="row" style:justify-content="end"><Button onclick={onclose}>{audit.close()}</Button></div>
  </Dialog>
</div>

<style>
  .wide {
    display: contents;
  }
  .wide :global(dialog.card) {
    width: 44rem;
  }
  .related {
    gap: 4px 16px;
  }
  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
  }
  th,
  td {
    padding: 6px 8px;
    border-bottom: 1px solid var(--border);
    text-align: left;
    vertical-align: top;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  th {
    color: var(--muted);
    font-weight: 400;
  }
  .changed {
    background: var(--accent-soft);
    font-weight: 600;
  }
</style>
