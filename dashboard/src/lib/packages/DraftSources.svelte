<script lang="ts">
  import type { SourceFields } from '$core/contracts/source-drafts';
  import type { DraftSource } from '$core/contracts/versions';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { publishing, sourceChanges } from '$lib/messages/publishing';
  import { terms } from '$lib/messages/vocabulary';
  import Badge from '$lib/ui/Badge.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import { CHANGE_TONES } from './change-tones';
  import { categoriesOf, platformOf, subjectOf } from './source-fields';

  let { packageId }: { packageId: string } = $props();

  const list = new PagedList('changes', (query) =>
    api.endpoint('/strategy-packages/{package_id}/draft/sources', { path: { package_id: packageId }, query }),
  );
</script>

{#snippet compared({ before, after }: DraftSource, show: (source: SourceFields) => string)}
  {#if before && (!after || show(before) !== show(after))}
    <del class="muted">{show(before)}</del>
    {#if after}→{/if}
  {/if}
  {#if after}{show(after)}{/if}
{/snippet}

{#if list.error || list.hasPrevious || list.data?.items.length}
  <ListPanel title={publishing.changedSources()} {list} key={(source) => source.source_id}>
    {#snippet head()}
      <th>{publishing.change()}</th><th>{publishing.source()}</th><th>{terms.platform()}</th>
      <th>{terms.categories()}</th>
    {/snippet}
    {#snippet row(source)}
      <td><Badge tone={CHANGE_TONES[source.change]}>{sourceChanges[source.change]()}</Badge></td>
      <td class="text">{@render compared(source, subjectOf)}</td>
      <td>{@render compared(source, platformOf)}</td>
      <td class="text">{@render compared(source, categoriesOf)}</td>
    {/snippet}
  </ListPanel>
{/if}
