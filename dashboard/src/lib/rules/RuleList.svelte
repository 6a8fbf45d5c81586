<!-- @component The business rules in their order, each with its switch and, while it is on, its settings. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { BusinessRules } from '$core/business-rules/settings';
  import { BUSINESS_RULE_IDS, type BusinessRuleId } from '$core/business-rules/vocabulary';
  import { ruleNotes } from '$lib/messages/rule-settings';
  import { ruleNames } from '$lib/messages/rules';
  import type { BusinessRule } from '$lib/packages/business-rule-text';
  import { showIfLinked } from '$lib/ui/linked';
  import { errorsOf, hasErrors } from './rule-errors';
  import RuleFields from './RuleFields.svelte';
  import SharedRule from './SharedRule.svelte';

  interface Props {
    rules: BusinessRules;
    /** Those of a package's rule set, which show above its own. */
    shared?: BusinessRules;
    onchange: (id: BusinessRuleId, rule: BusinessRule) => void;
    /** Shown under the settings. */
    effect?: Snippet<[BusinessRuleId]>;
  }
  let { rules, shared, onchange, effect: under }: Props = $props();

  const uid = $props.id();
</script>

<div>
  {#each BUSINESS_RULE_IDS as id (id)}
    {const rule = $derived(rules[id])}
    {const errors = $derived(errorsOf(rule))}
    <!-- An error keeps a rule open, since it blocks saving even when the rule is off. -->
    {const isOpen = $derived(rule.enabled || hasErrors(errors))}
    <div id="rule-{id}" class="rule" role="group" aria-labelledby="{uid}-{id}-name" {@attach showIfLinked}>
      <div class="head">
        <div>
          <label id="{uid}-{id}-name" for="{uid}-{id}">{ruleNames[id]()}</label>
          <p id="{uid}-{id}-note" class="small muted">{ruleNotes[id]()}</p>
        </div>
        <input
          id="{uid}-{id}"
          type="checkbox"
          role="switch"
          aria-describedby="{uid}-{id}-note"
          bind:checked={() => rule.enabled, (enabled) => onchange(id, { ...rule, enabled })}
        />
      </div>
      {#if isOpen || shared?.[id].enabled}
        <div class="settings">
          {#if shared?.[id].enabled}<SharedRule rule={shared[id]} hasOwn={rule.enabled} />{/if}
          {#if isOpen}<RuleFields {rule} {errors} onchange={(changed) => onchange(id, changed)} />{/if}
          {@render under?.(id)}
        </div>
      {/if}
    </div>
  {/each}
</div>

<style>
  .rule {
    padding: 10px 0;
    border-top: 1px solid var(--border);
  }
  .head {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    gap: var(--gap);
  }
  label {
    font-weight: 600;
  }
  .settings {
    display: grid;
    gap: 12px;
    margin-top: 10px;
    padding: 12px;
    border-radius: var(--radius-small);
    background: var(--page);
    overflow-wrap: anywhere;
  }
  [role='switch'] {
    width: 40px;
    height: 24px;
    margin: 0;
    padding: 0;
    border: 0;
    border-radius: 12px;
    background: radial-gradient(circle, var(--surface) 8.5px, transparent 9.5px) left / 24px no-repeat var(--muted);
    cursor: pointer;
    appearance: none;
  }
  [role='switch']:checked {
    background-color: var(--accent);
    background-position: right;
  }
  @media (forced-colors: active) {
    [role='switch'] {
      appearance: auto;
    }
  }
</style>
