<script lang="ts">
  import { budgetPath } from '$lib/budget/views';
  import { budget } from '$lib/messages/budget';
  import { config, ruleText, searchModes, settingNames } from '$lib/messages/config';
  import { getOpenPackage } from '$lib/packages/context';
  import { fromPercent, RULE_GROUPS, toPercent, type Rule } from '$lib/packages/rule-groups';
  import type { SettingsEditor } from '$lib/packages/settings-editor.svelte';
  import SettingsForm from '$lib/packages/SettingsForm.svelte';
  import Card from '$lib/ui/Card.svelte';

  let { editor }: { editor: SettingsEditor } = $props();

  const id = $props.id();
  const open = getOpenPackage();
  const values = $derived(editor.values);
  const whatIfPath = $derived(
    budgetPath(open.id, 'what-if', {
      low: String(values.low_yield_threshold),
      high: String(values.high_yield_threshold),
    }),
  );

  // An emptied field is held as NaN, which `required` keeps from being sent.
  function read({ key, isRate }: Rule): number | null {
    if (Number.isNaN(values[key])) return null;
    return isRate ? toPercent(values[key]) : values[key];
  }

  function write({ key, isRate }: Rule, typed: number | null) {
    editor.set(key, isRate ? fromPercent(typed ?? NaN) : (typed ?? NaN));
  }
</script>

<Card title={config.rules()} hint={config.rulesHint()}>
  <SettingsForm
    {editor}
    obstacle={values.low_yield_threshold > values.high_yield_threshold ? config.thresholdOrder() : undefined}
  >
    {#each RULE_GROUPS as group (group)}
      <fieldset>
        <legend class="small muted">{group.title()}</legend>
        {#each group.rules as rule (rule.key)}
          <div class="rule">
            <div>
              <label for="{id}-{rule.key}">{settingNames[rule.key]()}{rule.isRate ? ' (%)' : ''}</label>
              <p id="{id}-{rule.key}-note" class="small muted">{ruleText[rule.key]()}</p>
            </div>
            <input
              id="{id}-{rule.key}"
              type="number"
              required
              min={rule.min ?? 0}
              max={rule.max}
              step={rule.isRate ? 'any' : 1}
              aria-describedby="{id}-{rule.key}-note"
              bind:value={() => read(rule), (typed) => write(rule, typed)}
            />
          </div>
        {/each}
        {#if group.title === ruleText.listing}
          <div class="rule choice">
            <div>
              <label for="{id}-search_mode">{settingNames.search_mode()}</label>
              <p id="{id}-search_mode-note" class="small muted">{ruleText.search_mode()}</p>
            </div>
            <select
              id="{id}-search_mode"
              aria-describedby="{id}-search_mode-note"
              bind:value={() => values.search_mode, (mode) => editor.set('search_mode', mode)}
            >
              {#each Object.entries(searchModes) as [mode, name] (mode)}<option value={mode}>{name()}</option>{/each}
            </select>
          </div>
        {/if}
        {#if group.title === ruleText.frequency && open.current.version_number !== null}
          <a class="small" href={whatIfPath}>{budget.tryThresholds()}</a>
        {/if}
      </fieldset>
    {/each}
  </SettingsForm>
</Card>

<style>
  legend {
    padding-bottom: 6px;
    font-weight: 600;
  }
  .rule {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 6rem;
    align-items: center;
    gap: var(--gap);
    padding: 8px 0;
    border-top: 1px solid var(--border);
  }
  .choice {
    grid-template-columns: minmax(0, 1fr) auto;
  }
  label {
    font-weight: 500;
  }
</style>
