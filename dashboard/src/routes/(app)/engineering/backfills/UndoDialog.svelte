<script lang="ts">
  import type { Backfill } from '$core/contracts/backfills';
  import { api } from '$lib/api/client';
  import { backfills } from '$lib/messages/backfills';
  import { engineering } from '$lib/messages/engineering';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import { batchName } from '../batch-name';

  let { batch, onclose }: { batch: Backfill; onclose: () => void } = $props();
  let reason = $state('');
  const save = () =>
    api.post('/backfills/{batch_id}/undo', { path: { batch_id: batch.batch_id }, body: { confirm: true, reason } });
</script>

<FormDialog title={backfills.undoTitle()} verb={backfills.undo()} {save} done={backfills.undone} {onclose}>
  <p>{batchName(batch)}</p>
  <p class="muted">{backfills.undoEffect({ count: batch.accepted_count })}</p>
  <Field label={engineering.reason()} required maxlength={1000} bind:value={reason} />
</FormDialog>
