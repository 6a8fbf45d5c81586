<script lang="ts">
  import { goto } from '$app/navigation';
  import type { RuleSet } from '$core/contracts/rule-sets';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { packageText } from '$lib/messages/package';
  import { refusals } from '$lib/messages/refusals';
  import { ruleSets } from '$lib/messages/rule-sets';
  import { can } from '$lib/permissions';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import NameDialog from '../NameDialog.svelte';
  import { DraftEffect } from './draft-effect.svelte';
  import PackagesCard from './PackagesCard.svelte';
  import PublishSetCard from './PublishSetCard.svelte';
  import SetRulesCard from './SetRulesCard.svelte';
  import SetVersions from './SetVersions.svelte';

  let { set }: { set: RuleSet } = $props();

  const action = new Action();
  const outcome = new DraftEffect(() => set);
  let isRenaming = $state(false);
  let hasUnsaved = $state(false);

  const remove = () =>
    action.run({
      async confirm() {
        if (set.package_count > 0) throw new Error(refusals.RULE_SET_IN_USE());
        const title = ruleSets.deleteQuestion({ name: set.name });
        return { title, effect: ruleSets.deleteEffect(), verb: ruleSets.delete(), danger: true };
      },
      async call() {
        const path = { rule_set_id: set.rule_set_id };
        await api.delete('/rule-sets/{rule_set_id}', { path, query: { confirm: 'true' } });
        await goto('/rule-sets');
      },
      done: ruleSets.deleted,
    });
</script>

<div class="stack">
  <div class="row spread">
    <div class="about">
      <div class="row">
        <h1>{set.name}</h1>
        <Badge>{packageText.version({ number: set.version_number })}</Badge>
      </div>
      <p class="muted">{set.description}</p>
    </div>
    {#if can('operate')}
      <div class="row">
        <Button onclick={() => (isRenaming = true)}>{ruleSets.rename()}</Button>
        <Button busy={action.busy} onclick={remove}>{ruleSets.delete()}</Button>
      </div>
    {/if}
  </div>
  <div class="stack columns">
    <div class="stack">
      <SetRulesCard {set} ondirty={(isDirty) => (hasUnsaved = isDirty)} />
      <PackagesCard {set} {outcome} />
    </div>
    <div class="stack">
      <PublishSetCard {set} {outcome} {hasUnsaved} />
      <SetVersions {set} />
    </div>
  </div>
</div>

{#if isRenaming}<NameDialog existing={set} onclose={() => (isRenaming = false)} />{/if}

<style>
  .about {
    min-width: 0;
    overflow-wrap: anywhere;
  }
  @media (width >= 1000px) {
    .columns {
      grid-template-columns: minmax(0, 1fr) 21rem;
      align-items: start;
    }
  }
</style>
