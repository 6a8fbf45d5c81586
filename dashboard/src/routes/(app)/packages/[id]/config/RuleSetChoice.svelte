<!-- @component The rule set that a package's draft uses, and the way to choose another. -->
<script lang="ts">
  import type { UsedRuleSet } from '$core/contracts/versions';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { Resource, UNHURRIED } from '$lib/api/resource.svelte';
  import { config } from '$lib/messages/config';
  import { ruleSets, usedSet } from '$lib/messages/rule-sets';
  import { showRuleSet } from '$lib/packages/business-rule-text';
  import { ruleSetPath } from '$lib/paths';
  import Button from '$lib/ui/Button.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Select from '$lib/ui/Select.svelte';

  let { packageId, used, disabled }: { packageId: string; used: UsedRuleSet | null; disabled: boolean } = $props();

  /** The dialog is open while this is set. The empty id stands for no set. */
  let chosen = $state<string>();
  const action = new Action();
  const sets = new Resource(
    () => (chosen === undefined ? null : api.endpoint('/rule-sets', { query: { page_size: 1000 } })),
    UNHURRIED,
  );
  const current = new Resource(
    () => used && api.endpoint('/rule-sets/{rule_set_id}', { path: { rule_set_id: used.rule_set_id } }),
    UNHURRIED,
  );
  const newest = $derived(current.data?.rule_set_id === used?.rule_set_id ? current.data : undefined);

  const use = (id: string | undefined) =>
    api.patch('/strategy-packages/{package_id}', {
      path: { package_id: packageId },
      body: { rule_set_id: id || null },
    });
</script>

<div class="stack choice">
  <div class="row spread">
    <p>
      {#if used}
        {usedSet.label()}
        <a href={ruleSetPath(used.rule_set_id)}>{showRuleSet({ ...used, name: newest?.name ?? used.name })}</a>
      {:else}
        <span class="muted">{usedSet.none()}</span> <a href="/rule-sets">{usedSet.seeAll()}</a>
      {/if}
    </p>
    <Button {disabled} onclick={() => (chosen = used?.rule_set_id ?? '')}>{usedSet.choose()}</Button>
  </div>
  {#if used && newest && newest.version_number > used.version_number}
    <Notice tone="warn">
      {usedSet.behind({ number: newest.version_number })}
      <Button
        {disabled}
        busy={action.busy}
        onclick={() => action.run({ call: () => use(newest.rule_set_id), done: config.saved })}
      >
        {usedSet.takeNewest()}
      </Button>
    </Notice>
  {/if}
</div>

{#if chosen !== undefined}
  <FormDialog
    title={usedSet.choose()}
    verb={config.save()}
    save={() => use(chosen)}
    done={config.saved}
    onclose={() => (chosen = undefined)}
  >
    <Loaded resource={sets} height={80}>
      {#snippet children({ items })}
        <Select
          label={ruleSets.one()}
          values={['', ...items.map((set) => set.rule_set_id)]}
          name={(id) => items.find((set) => set.rule_set_id === id)?.name ?? config.none()}
          hint={!chosen && used ? usedSet.leaveHint() : usedSet.joinHint()}
          bind:value={() => chosen ?? '', (id) => (chosen = id)}
        />
      {/snippet}
    </Loaded>
  </FormDialog>
{/if}

<style>
  .choice {
    margin-bottom: 10px;
    overflow-wrap: anywhere;
  }
</style>
