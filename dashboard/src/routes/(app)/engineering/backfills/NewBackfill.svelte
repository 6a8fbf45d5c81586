<script lang="ts">
  import type { BackfillPreview } from '$core/contracts/backfills';
  import { Action } from '$lib/api/action.svelte';
  import { loadBackfill, previewBackfill } from '$lib/api/engineering';
  import { backfills } from '$lib/messages/backfills';
  import { engineering } from '$lib/messages/engineering';
  import Card from '$lib/ui/Card.svelte';
  import Field from '$lib/ui/Field.svelte';
  import FileDrop from '$lib/ui/FileDrop.svelte';
  import Form from '$lib/ui/Form.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import DryRun from './DryRun.svelte';
  import { MAX_MEGABYTES, readReportFile } from './report-file';

  const checking = new Action({ inline: true });
  const loading = new Action({ inline: true });
  let checked = $state.raw<{ file: File; preview: BackfillPreview }>();
  let reason = $state('');

  async function check(chosen: File) {
    checked = loading.error = undefined;
    const file = await readReportFile(chosen);
    checked = { file, preview: await previewBackfill(file) };
  }

  async function load(file: File) {
    const isLoaded = await loading.run({
      call: () => loadBackfill(file, reason),
      done: ({ accepted }) => backfills.loaded({ count: accepted }),
    });
    if (!isLoaded) return;
    checked = undefined;
    reason = '';
  }
</script>

<Card title={backfills.add()} hint={backfills.addHint()}>
  <div class="stack">
    <FileDrop
      label={checking.busy ? backfills.checking() : backfills.drop()}
      hint={backfills.dropHint({ megabytes: MAX_MEGABYTES })}
      accept=".ndjson,.jsonl,.json"
      disabled={checking.busy || loading.busy}
      onfile={(file) => checking.run({ call: () => check(file) })}
    />
    {#if checking.error}<Notice tone="bad">{checking.error}</Notice>{/if}
  </div>
</Card>

{#if checked}
  {const { file, preview } = $derived(checked)}
  <DryRun name={file.name} {preview}>
    {const verb = $derived(backfills[preview.earlier_load ? 'loadAgain' : 'load']({ count: preview.accepted }))}
    <Form action={loading} {verb} onsubmit={() => load(file)}>
      <Field label={engineering.reason()} hint={backfills.reasonHint()} required maxlength={1000} bind:value={reason} />
    </Form>
  </DryRun>
{/if}
