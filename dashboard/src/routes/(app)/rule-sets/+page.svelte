<script lang="ts">
  import { BUSINESS_RULE_IDS } from '$core/business-rules/vocabulary';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { UNHURRIED } from '$lib/api/resource.svelte';
  import { formatCount, formatTime } from '$lib/i18n/format';
  import { publishing } from '$lib/messages/publishing';
  import { ruleSets } from '$lib/messages/rule-sets';
  import { shell } from '$lib/messages/shell';
  import { ruleSetPath } from '$lib/paths';
  import { can } from '$lib/permissions';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import NameDialog from './NameDialog.svelte';
  import { nameRules } from './rule-names';

  const list = new PagedList('rule_sets', (query) => api.endpoint('/rule-sets', { query }), UNHURRIED);
  let isCreating = $state(false);
</script>

<PageTitle title={shell.ruleSets()} />
<div class="row spread">
  <div>
    <h1>{shell.ruleSets()}</h1>
    <p class="muted">{ruleSets.intro()}</p>
  </div>
  {#if can('operate')}<Button variant="primary" onclick={() => (isCreating = true)}>{ruleSets.create()}</Button>{/if}
</div>

<ListPanel title={shell.ruleSets()} hideTitle empty={ruleSets.none()} {list} key={(set) => set.rule_set_id}>
  {#snippet head()}
    <th>{ruleSets.name()}</th><th>{ruleSets.rulesOn()}</th><th class="number">{ruleSets.packages()}</th>
    <th class="number">{publishing.version()}</th><th>{ruleSets.updatedAt()}</th>
  {/snippet}
  {#snippet row(set)}
    <td class="text">
      <div><a href={ruleSetPath(set.rule_set_id)}>{set.name}</a></div>
      {#if set.has_draft}<Badge tone="accent">{ruleSets.hasDraft()}</Badge>{/if}
      <div class="muted">{set.description}</div>
    </td>
    <td class="text">{nameRules(BUSINESS_RULE_IDS.filter((id) => set.business_rules[id].enabled))}</td>
    <td class="number">{formatCount(set.package_count)}</td>
    <td class="number">{set.version_number}</td>
    <td>{formatTime(set.updated_at)}</td>
  {/snippet}
</ListPanel>

{#if isCreating}<NameDialog onclose={() => (isCreating = false)} />{/if}
