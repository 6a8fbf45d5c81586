<!-- @component All of one audit record. -->
<script lang="ts">
  import type { AuditRecord } from '$core/contracts/audit';
  import { formatTime } from '$lib/i18n/format';
  import { wordFor } from '$lib/i18n/word-for';
  import { audit, auditActions } from '$lib/messages/audit';
  import { auditFields } from '$lib/messages/audit-fields';
  import { actorName } from '$lib/messages/vocabulary';
  import Button from '$lib/ui/Button.svelte';
  import Dialog from '$lib/ui/Dialog.svelte';
  import Facts from '$lib/ui/Facts.svelte';
  import { fieldsOf, showChange } from './changes';
  import Subject from './Subject.svelte';

  type Fact = [label: string, value: string];

  const RELATED = [
    ['package_id', audit.samePackage],
    ['source_id', audit.sameSource],
    ['batch_id', audit.sameBatch],
  ] as const;

  let { record, onclose }: { record: AuditRecord; onclose: () => void } = $props();

  const all = $derived(fieldsOf(record));
  const fields = $derived(all.filter((field) => !field.isTechnical));
  const sides = $derived(
    (['before', 'after'] as const).filter((side) => fields.some((field) => field[side] !== undefined)),
  );
  const facts = $derived<Fact[]>([
    [audit.time(), formatTime(record.created_at)],
    [audit.actor(), actorName(record.actor)],
    ...factsOf(['file_sha256', 'row_number']),
  ]);
  const technicalFacts = $derived.by(() => {
    const values = all.filter((field) => field.isTechnical).map((field): Fact => [field.label, showChange(field)]);
    const ids = factsOf(['package_id', 'source_id', 'batch_id', 'idempotency_key']);
    return [...new Map([[audit.action(), record.action], ...ids, ...values])];
  });

  function factsOf(names: (keyof AuditRecord & keyof typeof auditFields)[]): Fact[] {
    return names.filter((name) => record[name] !== null).map((name) => [auditFields[name](), String(record[name])]);
  }
</script>

<div class="wide">
  <Dialog title={wordFor(auditActions, record.action)} {onclose}>
    {#if record.package_name}<div><Subject {record} /></div>{/if}
    <Facts {facts} />
    <div class="row small related">
      {#each RELATED as [name, label] (name)}
        {const id = $derived(record[name])}
        {#if id}<a href="/audit?{name}={encodeURIComponent(id)}">{label()}</a>{/if}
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
    <details>
      <summary class="small muted">{audit.technical()}</summary>
      <Facts facts={technicalFacts} />
    </details>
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
  summary {
    margin-bottom: 8px;
    cursor: pointer;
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
