<script lang="ts">
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { DASH, formatTime } from '$lib/i18n/format';
  import { actorName } from '$lib/messages/vocabulary';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import { api } from '$sampler/api';
  import { rule, samplerActions } from '$sampler/messages/domains';
  import { terms } from '$sampler/messages/vocabulary';

  let { domain }: { domain: string } = $props();

  const list = new PagedList('audit', (query) => api.endpoint('/domains/{domain}/audit', { path: { domain }, query }));
</script>

<ListPanel title={rule.audit()} {list} key={({ id }) => String(id)} empty={rule.noAudit()}>
  {#snippet head()}
    <th>{terms.time()}</th>
    <th>{rule.actor()}</th>
    <th>{rule.action()}</th>
    <th>{terms.verdict()}</th>
    <th>{terms.reason()}</th>
  {/snippet}
  {#snippet row(record)}
    <td class="muted">{formatTime(record.at)}</td>
    <td class="text">{actorName(record.actor)}</td>
    <td>{samplerActions[record.action]()}</td>
    <td>{record.verdict_before} → {record.verdict_after}</td>
    <td class="text">{record.reason ?? DASH}</td>
  {/snippet}
</ListPanel>
