<script lang="ts">
  import type { RevisionCause } from '$core/contracts/figures';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { wordFor } from '$lib/i18n/word-for';
  import { revisionCauses } from '$lib/messages/daily';
  import { engineering } from '$lib/messages/engineering';
  import { stages } from '$lib/messages/funnel';
  import { defaultNotes } from '$lib/messages/queues';
  import { actorName, terms } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import { packagePath } from '$lib/paths';
  import Freshness from '$lib/ui/Freshness.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import { getDayRange, getParam, hrefWith } from '$lib/url-state';
  import Change from '../Change.svelte';
  import { CHANGED_FIGURES } from '../changed-figures';
  import Filters from '../Filters.svelte';

  const IDS = ['package_id', 'batch_id'];
  const CAUSES = Object.keys(revisionCauses) as RevisionCause[];

  const filter = $derived({
    ...Object.fromEntries([...IDS, 'keyword'].map((name) => [name, getParam(name)])),
    ...getDayRange(),
    cause: CAUSES.find((cause) => cause === getParam('cause')),
  });
  const list = new PagedList('revisions', (page) => api.endpoint('/revisions', { query: { ...filter, ...page } }));
</script>

<Filters
  ids={IDS}
  choices={[{ param: 'cause', label: engineering.cause(), any: engineering.anyCause(), options: revisionCauses }]}
/>
<ListPanel
  title={engineering.revisions()}
  hint={engineering.revisionsHint()}
  {list}
  key={(revision) => String(revision.revision_number)}
  empty={Object.values(filter).some(Boolean) ? engineering.noMatch() : engineering.noRevisions()}
>
  {#snippet actions()}<Freshness resource={list} />{/snippet}
  {#snippet head()}
    <th>{engineering.day()}</th>
    <th>{terms.package()}</th>
    <th>{engineering.cause()}</th>
    {#each CHANGED_FIGURES as figure (figure)}<th class="number">{stages[figure]()}</th>{/each}
    <th>{engineering.revisedAt()}</th>
  {/snippet}
  {#snippet row(revision)}
    {const { business_day: day, package_id, cause, reason, batch_id, before, after } = $derived(revision)}
    <td><a href="{packagePath(package_id, 'daily')}?from={day}&to={day}">{day}</a></td>
    <td class="text"><a href={hrefWith({ package_id })}>{revision.package_name}</a> <SampleBadge of={revision} /></td>
    <td class="text">
      {#if batch_id}
        <a href="/engineering/backfills?batch={encodeURIComponent(batch_id)}">{revisionCauses[cause]()}</a>
      {:else}
        {revisionCauses[cause]()}
      {/if}
      {#if reason !== cause}<p class="muted">{wordFor(defaultNotes, reason)}</p>{/if}
    </td>
    {#each CHANGED_FIGURES as figure (figure)}
      <td class="number"><Change before={before[figure]} after={after[figure]} /></td>
    {/each}
    <td>
      {formatTime(revision.created_at)}
      <p class="muted">{actorName(revision.actor)}</p>
      {#if revision.run_ids.length > 0}
        <details>
          <summary class="muted">{engineering.runIds()}</summary>
          {#each revision.run_ids as id, index (index)}<p><code>{id}</code></p>{/each}
        </details>
      {/if}
    </td>
  {/snippet}
</ListPanel>
