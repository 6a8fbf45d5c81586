<script lang="ts">
  import type { UserName } from '$core/contracts/people';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { Resource } from '$lib/api/resource.svelte';
  import { watchEvents } from '$lib/charts/events';
  import { eventText } from '$lib/messages/events';
  import { packageText } from '$lib/messages/package';
  import { publishing } from '$lib/messages/publishing';
  import { terms } from '$lib/messages/vocabulary';
  import PublishedChanges from '$lib/packages/PublishedChanges.svelte';
  import { factsOf, flatten } from '$lib/packages/settings';
  import { categoriesOf, platformOf, subjectOf } from '$lib/packages/source-fields';
  import Card from '$lib/ui/Card.svelte';
  import Facts from '$lib/ui/Facts.svelte';
  import { showIfLinked } from '$lib/ui/linked';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import Panel from '$lib/ui/Panel.svelte';

  let { packageId, number, users }: { packageId: string; number: number; users: UserName[] } = $props();

  const version = new Resource(
    () =>
      api.endpoint('/strategy-packages/{package_id}/versions/{version_number}', {
        path: { package_id: packageId, version_number: number },
      }),
    { refreshMs: false },
  );
  const list = new PagedList('version_sources', (query) =>
    api.endpoint('/strategy-packages/{package_id}/versions/{version_number}/sources', {
      path: { package_id: packageId, version_number: number },
      query,
    }),
  );

  const events = watchEvents(() => {
    const day = version.data?.published_at.slice(0, 10);
    return day ? { from: day, to: day, package_id: [packageId] } : null;
  });
  const publish = $derived(events.items.find((event) => event.kind === 'publish' && event.version_number === number));
</script>

{#if publish?.kind === 'publish'}
  <div id="version" {@attach showIfLinked}>
    <Card title={eventText.changesOf({ number })}><PublishedChanges {publish} /></Card>
  </div>
{/if}
<Panel title={packageText.version({ number })} resource={version}>
  {#snippet children(data)}
    <Facts facts={[...factsOf(flatten(data), users), [publishing.ruleVersion(), data.rule_version]]} />
  {/snippet}
</Panel>
<ListPanel title={publishing.versionSources({ number })} {list} key={(source) => source.source_id}>
  {#snippet head()}
    <th>{publishing.source()}</th><th>{terms.platform()}</th><th>{terms.categories()}</th>
  {/snippet}
  {#snippet row(source)}
    <td class="text">{subjectOf(source)}</td>
    <td>{platformOf(source)}</td>
    <td class="text">{categoriesOf(source)}</td>
  {/snippet}
</ListPanel>
