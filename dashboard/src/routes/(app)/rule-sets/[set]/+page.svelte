<script lang="ts">
  import { page } from '$app/state';
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { shell } from '$lib/messages/shell';
  import Loaded from '$lib/ui/Loaded.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import OpenRuleSet from './OpenRuleSet.svelte';

  const set = new Resource(() =>
    page.params.set ? api.endpoint('/rule-sets/{rule_set_id}', { path: { rule_set_id: page.params.set } }) : null,
  );
</script>

<PageTitle title={set.data?.name ?? shell.ruleSets()} />
<p class="small"><a href="/rule-sets">{shell.ruleSets()}</a></p>
<Loaded resource={set} height={400}>
  {#snippet children(data)}
    {#key data.rule_set_id}<OpenRuleSet set={data} />{/key}
  {/snippet}
</Loaded>
