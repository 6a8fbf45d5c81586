<!-- @component An input for each parameter of a query. `readValues` turns its `values` into what the API takes. -->
<script lang="ts">
  import type { SqlParameters } from '$core/contracts/sql';
  import type { Placeholder } from '$core/sql-parameters';
  import { isNullable } from '$core/sql-values';
  import { ApiError } from '$lib/api/client';
  import { describeFault } from '$lib/messages/faults';
  import { sql } from '$lib/messages/sql';
  import Field from '$lib/ui/Field.svelte';
  import { choicesOf, inputKindOf, readValues, textOfValue, valueIn } from './parameter-values';

  const MOST_LIST_ROWS = 6;
  const PICKERS = {
    day: { shows: /^(\d{4}-\d\d-\d\d)?$/, input: { type: 'date', max: '9999-12-31' } },
    time: {
      shows: /^(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?)?$/,
      input: { type: 'datetime-local', max: '9999-12-31T23:59:59', step: 1 },
    },
  };

  interface Props {
    placeholders: Placeholder[];
    values: SqlParameters;
    /** Also marks the inputs that are still empty. Set it once the user has tried to go on. */
    showMissing?: boolean;
    /** The error of a call with these values. What it says of a parameter is shown beside that one. */
    failure?: unknown;
    /** Enter was pressed in an input of one line. */
    onenter?: () => void;
  }
  let { placeholders, values = $bindable(), showMissing = false, failure, onenter }: Props = $props();

  const id = $props.id();
  const { parameters, faults } = $derived(readValues(placeholders, values));
  const set = (name: string, text: string) => (values = { ...values, [name]: text });

  function errorOf(name: string): string | undefined {
    const refusals = failure instanceof ApiError ? failure.faults : [];
    const fault =
      faults.get(name) ??
      refusals.find(({ code, values }) => code.startsWith('SQL_PARAMETER') && values?.name === name);
    return fault && (showMissing || fault.code !== 'REQUIRED') ? describeFault(fault) : undefined;
  }

  function hintOf(type: string): string {
    const kind = inputKindOf(type);
    const notes = [kind === 'list' && sql.onePerLine(), kind === 'time' && sql.singaporeTime()];
    return [type, ...notes, isNullable(type) && sql.emptyIsNull()].filter(Boolean).join(' · ');
  }

  /** A picker would hide a value that it cannot show, so such a one gets a plain input. */
  function pickerOf(kind: string, text: string) {
    const picker = kind === 'day' || kind === 'time' ? PICKERS[kind] : undefined;
    return picker?.shows.test(text) ? picker.input : { type: 'text' };
  }
</script>

{#if placeholders.length > 0}
  <div class="inputs" role="group" aria-label={sql.parameters()}>
    {#each placeholders as { name, type }, index (name)}
      {const kind = $derived(inputKindOf(type))}
      {const text = $derived(textOfValue(valueIn(values, name)))}
      {const error = $derived(errorOf(name))}
      {#if kind === 'choice' || kind === 'flag'}
        <div class="picked">
          <label for="{id}-{index}">{name}</label>
          {#if kind === 'flag' && !isNullable(type)}
            <input
              id="{id}-{index}"
              type="checkbox"
              bind:checked={() => Boolean(valueIn(parameters, name)), (isOn) => set(name, String(isOn))}
            />
          {:else}
            <select id="{id}-{index}" aria-invalid={Boolean(error)} bind:value={() => text, (text) => set(name, text)}>
              <option value="">{isNullable(type) ? 'NULL' : ''}</option>
              {#each kind === 'flag' ? ['true', 'false'] : choicesOf(type) as choice, place (place)}
                <option value={choice}>{choice}</option>
              {/each}
            </select>
          {/if}
          {#if error}<p class="small error">{error}</p>{/if}
        </div>
      {:else}
        <Field
          label={name}
          {...pickerOf(kind, text)}
          multiline={kind === 'list'}
          rows={Math.min(MOST_LIST_ROWS, text.split('\n').length + 1)}
          hint={hintOf(type)}
          {error}
          onkeydown={({ key, isComposing }) => key === 'Enter' && !isComposing && onenter?.()}
          bind:value={() => text, (text) => set(name, text)}
        />
      {/if}
    {/each}
  </div>
{/if}

<style>
  .inputs {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(13rem, 100%), 1fr));
    align-items: start;
    gap: 12px;
    overflow-wrap: anywhere;
  }
  .inputs :global(:is(input:not([type='checkbox']), select, textarea)) {
    width: 100%;
    min-width: 0;
  }
  .picked {
    display: grid;
    gap: 5px;
  }
  label {
    font-weight: 500;
  }
  [type='checkbox'] {
    justify-self: start;
    margin-block: 9px;
  }
  .error {
    color: var(--bad);
  }
</style>
