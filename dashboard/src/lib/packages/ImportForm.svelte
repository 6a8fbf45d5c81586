<script lang="ts">
  import type { ImportResult } from '$core/contracts/imports';
  import type { SourceType } from '$core/vocabulary';
  import { Action } from '$lib/api/action.svelte';
  import { commitImport, validateImport } from '$lib/api/packages';
  import { config } from '$lib/messages/config';
  import Button from '$lib/ui/Button.svelte';
  import FileDrop from '$lib/ui/FileDrop.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import { REQUIRED_COLUMNS, templateUrl } from './import-template';
  import ImportOutcome from './ImportOutcome.svelte';

  let { packageId, type }: { packageId: string; type: SourceType } = $props();

  const action = new Action({ inline: true });
  let checked = $state.raw<{ fileName: string; result: ImportResult }>();

  function validate(file: File) {
    checked = undefined;
    return action.run({
      call: async () => (checked = { fileName: file.name, result: await validateImport(packageId, type, file) }),
    });
  }

  const commit = ({ batch_id }: ImportResult) =>
    action.run({
      async call() {
        const committed = await commitImport(packageId, type, batch_id);
        checked = undefined;
        return committed;
      },
      done: ({ valid_rows }) => config.committed({ count: valid_rows }),
    });
</script>

<div class="stack">
  <FileDrop
    label={action.busy && !checked ? config.checking() : config.chooseFile()}
    hint={checked?.fileName ?? config.columns({ columns: REQUIRED_COLUMNS[type].join(', ') })}
    accept=".csv,.tsv,.txt"
    disabled={action.busy}
    onfile={validate}
  />
  {#if checked}<ImportOutcome result={checked.result} />{/if}
  {#if action.error}
    <Notice tone="bad">{action.error}</Notice>
  {:else if checked?.result.error_rows}
    <Notice tone="warn">{config.fixErrors()}</Notice>
  {/if}
  <div class="row">
    {#if checked}
      {const { result } = $derived(checked)}
      <Button
        variant="primary"
        busy={action.busy}
        disabled={result.error_rows > 0 || result.valid_rows === 0}
        onclick={() => commit(result)}
      >
        {config.commit({ count: result.valid_rows })}
      </Button>
      {#if result.error_rows > 0 && result.errors_url}
        <Button href={result.errors_url} download>{config.downloadErrors()}</Button>
      {/if}
    {/if}
    <Button href={templateUrl(type)} download="{type}-template.csv">{config.template()}</Button>
  </div>
</div>
