<script lang="ts">
  import type { FileFault, ImportResult, WorkbookResult } from '$core/contracts/imports';
  import { wordFileFault } from '$core/import-wording';
  import type { SourceType } from '$core/vocabulary';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { locale } from '$lib/i18n/locale';
  import { wordFor } from '$lib/i18n/word-for';
  import { common } from '$lib/messages/common';
  import { encodings, importing } from '$lib/messages/importing';
  import { COLLECTIONS } from '$lib/paths';
  import Button from '$lib/ui/Button.svelte';
  import FileDrop from '$lib/ui/FileDrop.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Select from '$lib/ui/Select.svelte';
  import FormatLinks from './FormatLinks.svelte';
  import { questionOf, toastOf, verbOf, type Validation } from './import-words';
  import ImportOutcome from './ImportOutcome.svelte';
  import ImportPreview from './ImportPreview.svelte';
  import { errorRowsUrl, fileFaultOf, sheetsOffered } from './refusals';

  interface Props {
    /** Without one, the file's rows name their packages. */
    list?: { package_id: string; type: SourceType };
    /** Told whether a chosen file has rows that are not imported yet. */
    onunfinished?: (isUnfinished: boolean) => void;
    onworkbook?: (imported: WorkbookResult) => void;
  }
  let { list, onunfinished, onworkbook }: Props = $props();

  interface Upload {
    file: File;
    sheets?: string[];
    sheet?: string;
    encoding?: string;
    result?: Validation;
    fault?: FileFault;
  }

  const action = new Action({ inline: true });
  const options = $state({ update_existing: true, create_packages: false });
  let upload = $state.raw<Upload>();
  const result = $derived(upload?.result);
  // A wrong guess at the encoding garbles a Chinese header too, and the file is then refused.
  const hasEncoding = $derived(
    Boolean(upload?.encoding || result?.encoding || (upload?.fault && !/\.xlsx$/i.test(upload.file.name))),
  );

  $effect(() => {
    onunfinished?.(
      Boolean(upload && (result ? result.total_rows > result.duplicate_rows : action.busy || upload.sheets)),
    );
    return () => onunfinished?.(false);
  });

  function formOf({ file, sheet, encoding }: Upload): FormData {
    const form = new FormData();
    if (sheet) form.append('sheet', sheet);
    if (encoding) form.append('encoding', encoding);
    for (const [name, isOn] of Object.entries(options)) if (isOn) form.append(name, 'true');
    form.append('file', file);
    return form;
  }

  function validate(change: Upload) {
    const chosen = { ...change, result: undefined, fault: undefined };
    upload = chosen;
    return action.run({
      async call() {
        try {
          const body = formOf(chosen);
          const result = list
            ? await api.post(`/strategy-packages/{package_id}/${COLLECTIONS[list.type]}:validate-import`, {
                path: { package_id: list.package_id },
                body,
              })
            : await api.post('/imports:validate', { body });
          upload = { ...chosen, result };
        } catch (error) {
          const [sheets, fault] = [sheetsOffered(error), fileFaultOf(error)];
          if (!sheets && !fault) throw error;
          upload = { ...chosen, sheets: sheets ?? chosen.sheets, fault };
        }
      },
    });
  }

  function nameEncoding(encoding: string): string {
    if (encoding) return wordFor(encodings, encoding);
    const guessed = !upload?.encoding && result?.encoding;
    return guessed ? importing.guessed({ encoding: wordFor(encodings, guessed) }) : importing.guess();
  }

  function setOption(name: keyof typeof options, isOn: boolean) {
    options[name] = isOn;
    if (upload) void validate(upload);
  }

  // The batch's id is its key too, so committing again after a lost answer imports nothing twice.
  async function commitBatch(body: { batch_id: string }): Promise<ImportResult> {
    if (list) {
      const path = { package_id: list.package_id };
      return api.post(`/strategy-packages/{package_id}/${COLLECTIONS[list.type]}:import`, { path, body });
    }
    const imported = await api.post('/imports:commit', { body });
    onworkbook?.(imported);
    return imported;
  }

  const commit = (checked: Validation) =>
    action.run({
      confirm: questionOf(checked),
      async call() {
        const committed = await commitBatch({ batch_id: checked.batch_id });
        upload = undefined;
        return committed;
      },
      done: toastOf,
    });
</script>

{#snippet option(name: keyof typeof options, label: string)}
  <label class="small">
    <input type="checkbox" disabled={action.busy} bind:checked={() => options[name], (isOn) => setOption(name, isOn)} />
    {label}
  </label>
{/snippet}

<div class="stack">
  <FileDrop
    label={action.busy && upload && !result ? importing.checking() : importing.chooseFile()}
    hint={upload && !action.error ? upload.file.name : importing[list?.type ?? 'workbook']()}
    accept=".xlsx,.xls,.csv,.tsv,.txt"
    disabled={action.busy}
    onfile={(file) => validate({ file })}
  />
  <div class="row">
    {@render option('update_existing', importing.updateExisting())}
    {#if !list}{@render option('create_packages', importing.createPackages())}{/if}
  </div>
  {#if upload?.sheets}
    {const { file, sheets, encoding, sheet: current } = $derived(upload)}
    <div class="row" role="group" aria-label={importing.chooseSheet()}>
      <p>{importing.chooseSheet()}</p>
      {#each sheets as sheet (sheet)}
        <Button
          variant={sheet === current ? 'primary' : 'secondary'}
          aria-pressed={sheet === current}
          disabled={action.busy}
          onclick={() => validate({ file, sheets, encoding, sheet })}
        >
          {sheet}
        </Button>
      {/each}
    </div>
  {/if}
  {#if upload && hasEncoding}
    {const chosen = $derived(upload)}
    <fieldset disabled={action.busy}>
      <Select
        label={importing.encoding()}
        hint={importing.encodingHint()}
        values={['', ...Object.keys(encodings)]}
        name={nameEncoding}
        bind:value={() => chosen.encoding ?? '', (encoding) => validate({ ...chosen, encoding })}
      />
    </fieldset>
  {/if}
  {#if result}
    <ImportPreview rows={result.preview} />
    <ImportOutcome {result} />
  {/if}
  {#if action.error}
    <Notice tone="bad">{action.error}</Notice>
  {:else if upload?.fault}
    <Notice tone="bad">{wordFileFault(upload.fault, locale.current)}</Notice>
  {:else if result?.error_rows}
    <Notice tone="warn">{importing.fixErrors()}</Notice>
  {:else if result?.valid_rows === 0}
    <Notice>{options.update_existing ? importing.nothingChanged() : importing.nothingNew()}</Notice>
  {/if}
  <div class="row spread">
    {#if result || upload?.sheets}
      <div class="row">
        {#if result}
          <Button
            variant={result.delete_rows > 0 ? 'danger' : 'primary'}
            busy={action.busy}
            disabled={result.error_rows > 0 || result.valid_rows === 0}
            onclick={() => commit(result)}
          >
            {verbOf(result)}
          </Button>
        {/if}
        {#if result?.error_rows}
          <Button href={errorRowsUrl(result.batch_id)} download>{importing.downloadErrors()}</Button>
        {/if}
        <Button variant="quiet" disabled={action.busy} onclick={() => (upload = undefined)}>{common.cancel()}</Button>
      </div>
    {/if}
    <div class="row small">
      <span class="muted">{importing.template()}</span>
      <FormatLinks
        label={importing.template()}
        url={(format) =>
          api.endpoint(`/import-templates/${list ? COLLECTIONS[list.type] : 'packages'}`, {
            query: { format, language: locale.current },
          })}
      />
    </div>
  </div>
</div>

<style>
  fieldset {
    min-width: 0;
    max-width: 24rem;
    margin: 0;
    padding: 0;
    border: 0;
  }
</style>
