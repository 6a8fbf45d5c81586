<script lang="ts">
  import type { BusinessRules } from '$core/business-rules/settings';
  import { BUSINESS_RULE_IDS, type BusinessRuleId } from '$core/business-rules/vocabulary';
  import type { RuleSet } from '$core/contracts/rule-sets';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { guardLeaving } from '$lib/leave-guard';
  import { config } from '$lib/messages/config';
  import { ruleSets } from '$lib/messages/rule-sets';
  import { ruleEditor } from '$lib/messages/rule-settings';
  import { ruleNames } from '$lib/messages/rules';
  import { showRule, type BusinessRule } from '$lib/packages/business-rule-text';
  import { can } from '$lib/permissions';
  import { isAnyFaulty } from '$lib/rules/rule-errors';
  import RuleList from '$lib/rules/RuleList.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Facts from '$lib/ui/Facts.svelte';
  import Notice from '$lib/ui/Notice.svelte';

  let { set, ondirty }: { set: RuleSet; ondirty: (isDirty: boolean) => void } = $props();

  const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
  const action = new Action({ inline: true });
  /** The rules that were touched, each with what it was then. Only they are sent, and the others follow the server. */
  let edits = $state.raw<{ id: BusinessRuleId; seen: BusinessRule; rule: BusinessRule }[]>([]);

  const stored = $derived(set.draft_rules ?? set.business_rules);
  const typed = $derived(Object.fromEntries(edits.map(({ id, rule }) => [id, rule])) as Partial<BusinessRules>);
  const rules = $derived({ ...stored, ...typed });
  const isDirty = $derived(edits.length > 0);
  const isFaulty = $derived(isAnyFaulty(rules));
  const conflicts = $derived(
    action.busy ? [] : edits.filter(({ id, seen, rule }) => !isSame(stored[id], seen) && !isSame(stored[id], rule)),
  );
  $effect(() => ondirty(isDirty));

  function change(id: BusinessRuleId, rule: BusinessRule) {
    const seen = edits.find((edit) => edit.id === id)?.seen ?? stored[id];
    const others = edits.filter((edit) => edit.id !== id);
    edits = isSame(rule, stored[id]) ? others : [...others, { id, seen, rule }];
  }

  async function save(event: SubmitEvent) {
    event.preventDefault();
    const sent = edits;
    const body = { business_rules: typed, draft_revision: set.draft_revision };
    const call = () => api.patch('/rule-sets/{rule_set_id}', { path: { rule_set_id: set.rule_set_id }, body });
    if (!(await action.run({ call, done: config.saved }))) return;
    edits = edits.filter((edit) => !sent.includes(edit)).map((edit) => ({ ...edit, seen: stored[edit.id] }));
  }

  guardLeaving({ wouldLose: () => isDirty, effect: ruleSets.leaveEffect, discard: () => (edits = []) });
</script>

<Card title={ruleEditor.title()} hint={ruleSets.rulesHint()}>
  {#if can('operate')}
    <form class="stack" onsubmit={save}>
      <RuleList {rules} onchange={change} />
      {#if action.error}<Notice tone="bad">{action.error}</Notice>{/if}
      {#if conflicts.length > 0}
        <Notice tone="warn">
          {config.conflict()}
          {#each conflicts as { id } (id)}
            <br />{config.conflictValue({ field: ruleNames[id](), value: showRule(stored[id]) })}
          {/each}
        </Notice>
      {/if}
      {#if isFaulty}<Notice tone="warn">{ruleEditor.fixErrors()}</Notice>{/if}
      <div class="row">
        <Button
          type="submit"
          variant={isDirty ? 'primary' : 'secondary'}
          disabled={!isDirty || isFaulty}
          busy={action.busy}
        >
          {conflicts.length > 0 ? config.saveMine() : config.save()}
        </Button>
        {#if isDirty}<Button variant="quiet" onclick={() => (edits = [])}>{config.revert()}</Button>{/if}
      </div>
    </form>
  {:else}
    <Facts facts={BUSINESS_RULE_IDS.map((id) => [ruleNames[id](), showRule(set.business_rules[id])])} />
  {/if}
</Card>
