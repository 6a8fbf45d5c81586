<!-- @component A filter for each field. Nothing changes until they are applied. -->
<script lang="ts">
  import { FIRST_BUSINESS_DAY, LAST_BUSINESS_DAY } from '$core/calendar';
  import type { NumberField } from '$core/contracts/library';
  import { AVAILABILITIES } from '$core/video-fields';
  import { wordFor } from '$lib/i18n/word-for';
  import { common } from '$lib/messages/common';
  import { libraryFilters, textFilterHints } from '$lib/messages/library';
  import { availabilities } from '$lib/messages/rule-settings';
  import { fieldNames } from '$lib/messages/video-fields';
  import Button from '$lib/ui/Button.svelte';
  import Dialog from '$lib/ui/Dialog.svelte';
  import Field from '$lib/ui/Field.svelte';
  import Select from '$lib/ui/Select.svelte';
  import { setParams } from '$lib/url-state';
  import { DAY_FILTERS, getFilters, limitsOf, NUMBER_FILTERS, TEXT_FILTERS, YES_NO, YES_NO_FILTERS } from './view';
  import type { Filters } from './view';

  const MEGABYTE = 1e6;
  const UNITS: Partial<Record<NumberField, 'seconds' | 'pixels' | 'megabytes'>> = {
    duration_seconds: 'seconds',
    width: 'pixels',
    height: 'pixels',
    media_bytes: 'megabytes',
  };

  let { onclose }: { onclose: () => void } = $props();

  const isSize = (name: string) => name.endsWith('_media_bytes');
  const typed = $state(
    Object.fromEntries(
      Object.entries(getFilters()).map(([name, value]) => [
        name,
        String(typeof value === 'number' && isSize(name) ? value / MEGABYTE : (value ?? '')),
      ]),
    ) as Record<keyof Filters, string>,
  );

  function labelOf(field: NumberField): string {
    const unit = UNITS[field];
    return unit ? libraryFilters[unit]({ name: fieldNames[field]() }) : fieldNames[field]();
  }
  const yesOrNo = (value: string) => (value ? common[value === 'true' ? 'yes' : 'no']() : common.all());

  async function apply(event: SubmitEvent) {
    event.preventDefault();
    const changes = Object.entries(typed).map(([name, text]) => [
      name,
      text && isSize(name) ? String(Math.round(Number(text) * MEGABYTE)) : text.trim(),
    ]);
    await setParams(Object.fromEntries(changes));
    onclose();
  }
</script>

{#snippet end(name: keyof Filters, label: string, type: 'date' | 'number', min: string, max: string)}
  <input
    {type}
    {min}
    {max}
    step={type === 'number' ? 'any' : undefined}
    aria-label={label}
    placeholder={label}
    value={typed[name]}
    oninput={({ currentTarget }) => (typed[name] = currentTarget.value)}
  />
{/snippet}

<Dialog title={libraryFilters.title()} wide {onclose}>
  <form class="stack" onsubmit={apply}>
    <p class="small muted">{libraryFilters.hint()}</p>
    <div class="fields">
      {#each NUMBER_FILTERS as field (field)}
        {const [least, most] = limitsOf(field)}
        {const largest = field === 'media_bytes' ? '1000000000' : '1000000000000000'}
        <fieldset>
          <legend>{labelOf(field)}</legend>
          <div class="ends">
            {@render end(least, libraryFilters.min(), 'number', '0', largest)}
            {@render end(most, libraryFilters.max(), 'number', typed[least] || '0', largest)}
          </div>
        </fieldset>
      {/each}
      {#each YES_NO_FILTERS as name (name)}
        <Select label={fieldNames[name]()} values={['', ...YES_NO]} name={yesOrNo} bind:value={typed[name]} />
      {/each}
    </div>
    <div class="fields days">
      {#each DAY_FILTERS as { field, ends: [from, to] } (field)}
        <fieldset>
          <legend>{fieldNames[field]()}</legend>
          <div class="ends">
            {@render end(from, common.from(), 'date', FIRST_BUSINESS_DAY, LAST_BUSINESS_DAY)}
            {@render end(to, common.to(), 'date', typed[from] || FIRST_BUSINESS_DAY, LAST_BUSINESS_DAY)}
          </div>
        </fieldset>
      {/each}
    </div>
    <div class="fields">
      {#each TEXT_FILTERS as name (name)}
        <Field
          label={fieldNames[name]()}
          placeholder={textFilterHints[name]()}
          maxlength={500}
          bind:value={typed[name]}
        />
      {/each}
      <Select
        label={fieldNames.availability()}
        values={['', ...AVAILABILITIES]}
        name={(value) => (value ? wordFor(availabilities, value) : common.all())}
        bind:value={typed.availability}
      />
    </div>
    <div class="row buttons">
      <Button onclick={onclose}>{common.cancel()}</Button>
      <Button type="submit" variant="primary">{libraryFilters.apply()}</Button>
    </div>
  </form>
</Dialog>

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(14rem, 100%), 1fr));
    gap: 12px 20px;
  }
  .days {
    grid-template-columns: repeat(auto-fill, minmax(min(20rem, 100%), 1fr));
  }
  .ends {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 6px;
  }
  /* On a phone the form is several screens long. */
  .buttons {
    position: sticky;
    bottom: -22px;
    justify-content: end;
    margin-block: -10px -22px;
    padding-block: 10px 22px;
    background: var(--surface);
  }
</style>
