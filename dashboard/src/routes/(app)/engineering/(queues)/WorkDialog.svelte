<script lang="ts">
  import type { Queue } from '$core/contracts/queues';
  import { workQueue } from '$lib/api/engineering';
  import { queueEffects, queues, queueVerbs } from '$lib/messages/queues';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import SourcePicker from './SourcePicker.svelte';
  import type { Work } from './work';

  let { queue, work, ondone, onclose }: { queue: Queue; work: Work; ondone: () => void; onclose: () => void } =
    $props();

  const verb = $derived(queueVerbs[work.action]());
  let reason = $state('');
  let source_id = $state<string>();
  let outcome = { handled: 0, skipped: 0 };

  async function save() {
    if (work.action === 'assign' && !source_id) throw new Error(queues.chooseSource());
    outcome = await workQueue(queue, work.action, { ...work.selection, source_id, reason: reason.trim() || undefined });
    ondone();
  }
</script>

<FormDialog
  title={queues.question({ verb, count: work.count })}
  {verb}
  {save}
  done={() => queues.outcome(outcome)}
  {onclose}
>
  <p class="muted">{queueEffects[work.action]()}</p>
  {#if work.action === 'assign'}<SourcePicker bind:value={source_id} />{/if}
  <Field label={queues.note()} hint={queues.noteHint()} maxlength={500} bind:value={reason} />
</FormDialog>
