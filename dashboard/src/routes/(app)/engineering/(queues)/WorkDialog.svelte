<script lang="ts">
  import type { Queue, QueueResult } from '$core/contracts/queues';
  import { toast } from 'svelte-sonner';
  import { api } from '$lib/api/client';
  import { engineering } from '$lib/messages/engineering';
  import { queueEffects, queues, queueVerbs, skipReasonName } from '$lib/messages/queues';
  import Button from '$lib/ui/Button.svelte';
  import Dialog from '$lib/ui/Dialog.svelte';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import SourcePicker from './SourcePicker.svelte';
  import type { Work } from './work';

  let { queue, work, ondone, onclose }: { queue: Queue; work: Work; ondone: () => void; onclose: () => void } =
    $props();

  const verb = $derived(queueVerbs[work.action]());
  let reason = $state('');
  let source_id = $state<string>();
  // Set when any was skipped: the reasons stay until they have been read.
  let shown = $state.raw<QueueResult>();

  async function save() {
    if (work.action === 'assign' && !source_id) throw new Error(queues.chooseSource());
    const outcome = await api.post(`/${queue}-queue:${work.action}`, {
      body: {
        ...work.selection,
        source_id,
        reason: reason.trim() || undefined,
      },
    });
    if (outcome.skipped > 0) shown = outcome;
    else toast.success(queues.handledAll({ count: outcome.handled }));
    ondone();
  }
</script>

{#if shown}
  <Dialog title={queues.outcome({ handled: shown.handled, skipped: shown.skipped })} {onclose}>
    {#each shown.skipped_for ?? [] as { reason_code, count } (reason_code)}
      <p>{queues.skippedFor({ count, reason: skipReasonName(reason_code) })}</p>
    {/each}
    <div class="row" style:justify-content="end"><Button onclick={onclose}>{engineering.close()}</Button></div>
  </Dialog>
{:else}
  <FormDialog title={queues.question({ verb, count: work.count })} {verb} {save} onclose={() => shown || onclose()}>
    <p class="muted">{queueEffects[work.action]()}</p>
    {#if work.action === 'assign'}<SourcePicker bind:value={source_id} />{/if}
    <Field label={queues.note()} hint={queues.noteHint()} maxlength={500} bind:value={reason} />
  </FormDialog>
{/if}
