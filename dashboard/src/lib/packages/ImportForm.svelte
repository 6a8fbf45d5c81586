<script lang="ts">
  import type { ImportResult } from '$core/contracts/imports';
  import type { SourceType } from '$core/vocabulary';
  import { Action } from '$lib/api/action.svelte';
  import { commitImport, errorRowsUrl, templateUrl, validateImport } from '$lib/api/package-config';
  import { common } from '$lib/messages/common';
  import { importing } from '$lib/messages/importing';
  import Button from '$lib/ui/Button.svelte';
  import FileDrop from '$lib/ui/FileDrop.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import FormatLinks from './FormatLinks.svelte';
  import ImportOutcome from './ImportOutcome.svelte';
  import { sheetsOffered } from './refusals';

  let { packageId, type }: { packageId: string; type: SourceType } = $props();

  const action = new Action({ inline: true });
  let upload = $state.raw<{ file: File; sheets?: string[]; sheet?: string; result?: ImportResult }>();
  const result = $derived(upload?.result);

  function validate(chosen: NonNullable<typeof upload>) {
    upload = chosen;
    return action.run({
      async call() {
        try {
          upload = { ...chosen, result: await validateImport(packageId, type, chosen.file, chosen.sheet) };
        } catch (error) {
          const sheets = sheetsOffered(error);
          if (!sheets) throw error;
          upload = { ...chosen, sheets };
        }
      },
    });
  }

  const commit = ({ batch_id }: ImportResult) =>
    action.run({
      async call() {
        const committed = await commitImport(packageId, type, batch_id);
        upload = undefined;
        return committed;
      },
      done: ({ valid_rows }) => importing.committed({ count: valid_rows }),
    });
</script>

<div class="stack">
  <FileDrop
    label={action.busy && upload && !result ? importing.checking() : importing.chooseFile()}
    hint={upload && !action.error ? upload.file.name : importing[type]()}
    accept=".xlsx,.xls,.csv,.tsv,.txt"
    disabled={action.busy}
    onfile={(file) => validate({ file })}
  />
  {#if upload?.sheets}
    {const { file, sheets, sheet: current } = $derived(upload)}
    <div class="row" role="group" aria-label={importing.chooseSheet()}>
      <p>{importing.chooseSheet()}</p>
      {#each sheets as sheet (sheet)}
        <Button
          variant={sheet === current ? 'primary' : 'secondary'}
          aria-pressed={sheet === current}
          disabled={action.busy}
          onclick={() => validate({ file, sheets, sheet })}
        >
          {sheet}
        </Button>
      {/each}
    </div>
  {/if}
  {#if result}<ImportOutcome {result} />{/if}
  {#if action.error}
    <Notice tone="bad">{action.error}</Notice>
  {:else if result?.error_rows}
    <Notice tone="warn">{importing.fixErrors()}</Notice>
  {:else if result?.valid_rows === 0}
    <Notice>{importing.nothingNew()}</Notice>
  {/if}
  <div class="row spread">
    {#if result}
      <div class="row">
        <Button
          variant="primary"
          busy={action.busy}
          disabled={result.error_rows > 0 || result.valid_rows === 0}
          onclick={() => commit(result)}
        >
          {importing.commit({ count: result.valid_rows })}
        </Button>
        {#if result.error_rows > 0}
          <Button href={errorRowsUrl(result.batch_id)} download>{importing.downloadErrors()}</Button>
        {/if}
        <Button variant="quiet" disabled={action.busy} onclick={() => (upload = undefined)}>{common.cancel()}</Button>
      </div>
    {/if}
    <div class="row small">
      <span class="muted">{importing.template()}</span>
      <FormatLinks label={importing.template()} url={(format) => templateUrl(type, format)} />
    </div>
  </div>
</div>
