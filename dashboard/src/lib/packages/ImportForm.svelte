<script lang="ts">
  import type { FileFault, ImportResult, ImportValidation, NamedChange } from '$core/contracts/imports';
  import { wordFileFault } from '$core/import-wording';
  import { LANGUAGE_TAGS } from '$core/language';
  import type { SourceType } from '$core/vocabulary';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { joinSentences } from '$lib/i18n/join-sentences';
  import { locale } from '$lib/i18n/locale';
  import { wordFor } from '$lib/i18n/word-for';
  import { common } from '$lib/messages/common';
  import { encodings, importing } from '$lib/messages/importing';
  import { completionWarnings } from '$lib/messages/package';
  import { COLLECTIONS } from '$lib/paths';
  import Button from '$lib/ui/Button.svelte';
  import type { Question } from '$lib/ui/confirm.svelte';
  import FileDrop from '$lib/ui/FileDrop.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Select from '$lib/ui/Select.svelte';
  import FormatLinks from './FormatLinks.svelte';
  import ImportOutcome from './ImportOutcome.svelte';
  import ImportPreview from './ImportPreview.svelte';
  import { errorRowsUrl, fileFaultOf, sheetsOffered } from './refusals';

  const NAMES_IN_QUESTION = 5;

  interface Props {
    packageId: string;
    type: SourceType;
    /** Told whether a chosen file has rows that are not imported yet. */
    onunfinished: (isUnfinished: boolean) => void;
  }
  let { packageId, type, onunfinished }: Props = $props();

  interface Upload {
    file: File;
    sheets?: string[];
    sheet?: string;
    encoding?: string;
    result?: ImportValidation;
    fault?: FileFault;
  }

  const action = new Action({ inline: true });
  let upload = $state.raw<Upload>();
  const result = $derived(upload?.result);
  // A wrong guess at the encoding garbles a Chinese header too, and the file is then refused.
  const hasEncoding = $derived(
    Boolean(upload?.encoding || result?.encoding || (upload?.fault && !/\.xlsx$/i.test(upload.file.name))),
  );

  $effect(() => {
    onunfinished(
      Boolean(upload && (result ? result.total_rows > result.duplicate_rows : action.busy || upload.sheets)),
    );
    return () => onunfinished(false);
  });

  function formOf({ file, sheet, encoding }: Upload): FormData {
    const form = new FormData();
    if (sheet) form.append('sheet', sheet);
    if (encoding) form.append('encoding', encoding);
    form.append('file', file);
    return form;
  }

  function validate(change: Upload) {
    const chosen = { ...change, result: undefined, fault: undefined };
    upload = chosen;
    return action.run({
      async call() {
        try {
          const result = await api.post(`/strategy-packages/{package_id}/${COLLECTIONS[type]}:validate-import`, {
            path: { package_id: packageId },
            body: formOf(chosen),
          });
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

  function verbOf({ add_rows: added, delete_rows: count }: ImportResult): string {
    if (count === 0) return importing.commit({ count: added });
    return added > 0 ? importing.addAndDelete({ added, count }) : importing.delete({ count });
  }

  function toastOf({ add_rows: added, delete_rows: count }: ImportResult): string {
    if (count === 0) return importing.committed({ count: added });
    return added > 0 ? importing.addedAndDeleted({ added, count }) : importing.deleted({ count });
  }

  function listNames(first: NamedChange[], count: number): string {
    const names = first.slice(0, NAMES_IN_QUESTION).map(({ name }) => importing.quoted({ name }));
    if (count > names.length) names.push(importing.others({ count: count - names.length }));
    return new Intl.ListFormat(LANGUAGE_TAGS[locale.current]).format(names);
  }

  function questionOf(checked: ImportValidation): Question {
    const { add_rows, additions, delete_rows, deletions, completion } = checked;
    const effects = [importing.willDelete({ names: listNames(deletions, delete_rows) })];
    if (add_rows > 0) effects.push(importing.willAdd({ names: listNames(additions, add_rows) }));
    if (completion) effects.push(completionWarnings[completion]());
    const title = importing.askDelete({ count: delete_rows });
    return { title, effect: joinSentences(effects), verb: verbOf(checked), danger: true };
  }

  const commit = (checked: ImportValidation) =>
    action.run({
      confirm: checked.delete_rows > 0 ? questionOf(checked) : undefined,
      async call() {
        // The batch's id is its key too, so committing again after a lost answer imports nothing twice.
        const committed = await api.post(`/strategy-packages/{package_id}/${COLLECTIONS[type]}:import`, {
          path: { package_id: packageId },
          body: { batch_id: checked.batch_id },
        });
        upload = undefined;
        return committed;
      },
      done: toastOf,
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
    <Notice>{importing.nothingNew()}</Notice>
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
          api.endpoint(`/import-templates/${COLLECTIONS[type]}`, { query: { format, language: locale.current } })}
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
