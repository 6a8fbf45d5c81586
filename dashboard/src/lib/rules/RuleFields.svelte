<!-- @component The settings of one business rule. -->
<script lang="ts">
  import type { SearchedField } from '$core/business-rules/vocabulary';
  import {
    availabilities,
    ruleEditor,
    ruleSettings,
    searchedFields,
    unknownChoices,
  } from '$lib/messages/rule-settings';
  import type { BusinessRule, RuleSetting } from '$lib/packages/business-rule-text';
  import Select from '$lib/ui/Select.svelte';
  import CheckList from './CheckList.svelte';
  import ParsedField from './ParsedField.svelte';
  import { boundsOf, type RuleErrors } from './rule-errors';

  const SLOW_FIELDS: SearchedField[] = ['description', 'tags', 'categories'];

  interface Props {
    rule: BusinessRule;
    errors: RuleErrors;
    onchange: (rule: BusinessRule) => void;
  }
  let { rule, errors, onchange }: Props = $props();

  const bounds = $derived(boundsOf(rule));
  const isIdle = $derived(
    'words' in rule
      ? rule.words.length + rule.patterns.length === 0
      : bounds.length > 0 && bounds.every(([, value]) => value === null),
  );

  const set = (setting: RuleSetting) => (value: unknown) => onchange({ ...rule, [setting]: value });
  const fieldOf = (setting: RuleSetting) => ({
    label: ruleSettings[setting](),
    error: errors[setting],
    onparsed: set(setting),
  });
  const listOf = (separator: RegExp, joint: string) => ({
    parse: (text: string) => [...new Set(text.split(separator).map((entry) => entry.trim()))].filter(Boolean),
    format: (entries: string[]) => entries.join(joint),
  });
  const lines = { ...listOf(/\n/, '\n'), multiline: true };
  const number = {
    parse: (text: string) => (text.trim() === '' ? null : Number(text.normalize('NFKC').replaceAll(',', ''))),
    format: (value: number | null) => String(value ?? ''),
  };
</script>

{#if 'words' in rule}
  <div class="fields">
    <ParsedField
      {...fieldOf('words')}
      {...lines}
      value={rule.words}
      rows={Math.min(Math.max(rule.words.length + 1, 3), 12)}
      hint={ruleEditor.wordsHint()}
    />
    <ParsedField {...fieldOf('patterns')} {...lines} value={rule.patterns} hint={ruleEditor.patternsHint()} />
  </div>
  <CheckList
    legend={ruleSettings.search_in()}
    names={searchedFields}
    chosen={rule.search_in}
    error={errors.search_in}
    onchange={set('search_in')}
  />
  {#if rule.search_in.some((field) => SLOW_FIELDS.includes(field))}
    <p class="small muted">{ruleEditor.slowFields()}</p>
  {/if}
{:else if 'availabilities' in rule}
  {const access = $derived(rule)}
  <CheckList
    legend={ruleSettings.availabilities()}
    names={availabilities}
    chosen={rule.availabilities}
    error={errors.availabilities}
    onchange={set('availabilities')}
  />
  {#each ['reject_age_restricted', 'reject_live'] as const as setting (setting)}
    <label class="row">
      <input type="checkbox" bind:checked={() => access[setting], (on) => set(setting)(on)} />
      {ruleSettings[setting]()}
    </label>
  {/each}
{/if}
<div class="fields">
  {#if 'languages' in rule}
    <ParsedField
      {...fieldOf('languages')}
      {...listOf(/[\s,，、;；]/, ', ')}
      value={rule.languages}
      hint={ruleEditor.languagesHint()}
    />
  {/if}
  {#each bounds as [setting, value] (setting)}
    <ParsedField {...fieldOf(setting)} {...number} {value} inputmode="numeric" placeholder={ruleEditor.noLimit()} />
  {/each}
  <Select
    label={ruleSettings.when_unknown()}
    values={['pass', 'reject'] as const}
    name={(choice) => unknownChoices[choice]()}
    bind:value={() => rule.when_unknown, (choice) => set('when_unknown')(choice)}
  />
</div>
{#if isIdle}<p class="small muted">{ruleEditor.idle()}</p>{/if}

<style>
  .fields {
    display: grid;
    gap: 12px var(--gap);
  }
  @media (width >= 600px) {
    .fields {
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }
  }
</style>
