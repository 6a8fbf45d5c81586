<script lang="ts">
  import type { RuleSet, RuleSetVersion } from '$core/contracts/rule-sets';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { Resource, UNHURRIED } from '$lib/api/resource.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { config } from '$lib/messages/config';
  import { packageText } from '$lib/messages/package';
  import { publishing } from '$lib/messages/publishing';
  import { ruleSets } from '$lib/messages/rule-sets';
  import { actorName } from '$lib/messages/vocabulary';
  import { can } from '$lib/permissions';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import SetChanges from './SetChanges.svelte';

  const FIRST_SHOWN = 5;
  const MOST_SHOWN = 999;

  let { set }: { set: RuleSet } = $props();

  let shown = $state(FIRST_SHOWN);
  const action = new Action();
  const path = $derived({ rule_set_id: set.rule_set_id });
  // One more is read than shown, since each shows how it differs from the one before.
  const versions = new Resource(
    () => api.endpoint('/rule-sets/{rule_set_id}/versions', { path, query: { page_size: shown + 1 } }),
    UNHURRIED,
  );

  function restore({ version_number: number, business_rules }: RuleSetVersion) {
    const body = { business_rules, draft_revision: set.draft_revision };
    return action.run({
      confirm: {
        title: publishing.restoreQuestion({ number }),
        effect: ruleSets.restoreEffect(),
        verb: publishing.restore(),
        danger: set.draft_rules !== null,
      },
      call: () => api.patch('/rule-sets/{rule_set_id}', { path, body }),
      done: publishing.restored,
    });
  }
</script>

<Panel title={config.versions()} resource={versions} height={80}>
  {#snippet children({ items })}
    <ol class="stack">
      {#each items.slice(0, shown) as version, index (version.version_number)}
        <li>
          <div class="row spread">
            <div>
              <h3>{packageText.version({ number: version.version_number })}</h3>
              <p class="small muted">{formatTime(version.published_at)} · {actorName(version.published_by)}</p>
            </div>
            {#if version.version_number === set.version_number}
              <Badge tone="good">{publishing.inForce()}</Badge>
            {:else if can('operate')}
              <Button disabled={action.busy} onclick={() => restore(version)}>{publishing.restore()}</Button>
            {/if}
          </div>
          <SetChanges before={items[index + 1]?.business_rules} after={version.business_rules} />
        </li>
      {/each}
    </ol>
    {#if items.length > shown && shown < MOST_SHOWN}
      <Button variant="quiet" onclick={() => (shown = Math.min(shown * 4, MOST_SHOWN))}>{ruleSets.earlier()}</Button>
    {/if}
  {/snippet}
</Panel>

<style>
  ol {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  li {
    display: grid;
    gap: 6px;
    padding-top: 10px;
    border-top: 1px solid var(--border);
  }
</style>
