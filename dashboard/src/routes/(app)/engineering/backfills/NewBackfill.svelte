<script lang="ts">
  import type { BackfillPreview } from '$core/contracts/backfills';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { backfills } from '$lib/messages/backfills';
  import { engineering } from '$lib/messages/engineering';
  import Card from '$lib/ui/Card.svelte';
  import Field from '$lib/ui/Field.svelte';
  import FileDrop from '$lib/ui/FileDrop.svelte';
  import Form from '$lib/ui/Form.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import DryRun from './DryRun.svelte';

  /** The most that the server takes in one request. */
  const MAX_MEGABYTES = 64;

  // The first bytes of gzip, Parquet, an Arrow file, an Arrow stream and UTF-16.
  const OTHER_FORMATS = ['\x1f\x8b', 'PAR1', 'ARROW1', '\xff\xff', '\xff\xfe', '\xfe\xff'];

  /** A copy of the file, so that what is loaded is what the dry run saw. Refuses what only the command can load. */
  async function readReportFile(file: File): Promise<File> {
    const { name } = file;
    if (file.size > MAX_MEGABYTES * 2 ** 20) throw new Error(backfills.tooLarge({ name, megabytes: MAX_MEGABYTES }));
    const bytes = new Uint8Array(await file.arrayBuffer());
    const start = String.fromCharCode(...bytes.subarray(0, 8));
    if (OTHER_FORMATS.some((magic) => start.startsWith(magic))) throw new Error(backfills.otherFormat({ name }));
    return new File([bytes], name, { type: 'application/x-ndjson' });
  }

  const checking = new Action({ inline: true });
  const loading = new Action({ inline: true });
  let checked = $state.raw<{ file: File; preview: BackfillPreview }>();
  let reason = $state('');

  async function check(chosen: File) {
    checked = loading.error = undefined;
    const file = await readReportFile(chosen);
    const preview = await api.post('/backfills', { query: { dry_run: 'true' }, body: file });
    // The same route answers with a bare receipt when it loads, or when it gets only part of a file.
    if ('reports' in preview) checked = { file, preview };
  }

  async function load(file: File) {
    const isLoaded = await loading.run({
      call: () => api.post('/backfills', { query: { reason, file_name: file.name }, body: file }),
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
