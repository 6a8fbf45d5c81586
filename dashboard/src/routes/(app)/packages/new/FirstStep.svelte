<script lang="ts">
  import { untrack } from 'svelte';
  import type { Caller } from '$core/contracts/people';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { formatCount, formatTime } from '$lib/i18n/format';
  import { config, newPackage } from '$lib/messages/config';
  import { packageText } from '$lib/messages/package';
  import { terms } from '$lib/messages/vocabulary';
  import BasicsFields, { type Basics } from '$lib/packages/BasicsFields.svelte';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import type { Users } from '$lib/packages/users.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Form from '$lib/ui/Form.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import { hrefWith, setParams } from '$lib/url-state';

  let { creator, users }: { creator: Caller; users: Users } = $props();

  let values = $state.raw<Basics>(
    untrack(() => ({ name: '', owner: creator.name, owner_user_id: creator.user_id, description: '' })),
  );
  const action = new Action({ inline: true });
  const drafts = new PagedList('drafts', (query) =>
    api.endpoint('/strategy-packages', { query: { ...query, status: 'draft' } }),
  );

  async function create() {
    const { package_id } = await api.post('/strategy-packages', { body: values });
    await setParams({ package: package_id }, { replaceState: true });
  }
</script>

<Card title={config.basics()}>
  <Form {action} verb={newPackage.create()} onsubmit={() => action.run({ call: create, done: newPackage.created })}>
    <BasicsFields {values} {users} set={(setting, value) => (values = { ...values, [setting]: value })} />
  </Form>
</Card>

{#if drafts.error || drafts.hasPrevious || drafts.data?.items.length}
  <ListPanel title={newPackage.unfinished()} list={drafts} key={(pack) => pack.package_id}>
    {#snippet head()}
      <th>{terms.package()}</th><th>{terms.owner()}</th>
      <th class="number">{terms.queries()}</th><th class="number">{terms.accounts()}</th>
      <th>{packageText.created()}</th>
    {/snippet}
    {#snippet row(pack)}
      <td class="text"><a href={hrefWith({ package: pack.package_id })}>{pack.name}</a> <SampleBadge of={pack} /></td>
      <td>{pack.owner}</td>
      <td class="number">{formatCount(pack.query_count)}</td>
      <td class="number">{formatCount(pack.account_count)}</td>
      <td>{formatTime(pack.created_at)}</td>
    {/snippet}
  </ListPanel>
{/if}
