<script lang="ts">
  import type { Package } from '$core/contracts/packages';
  import type { UserName } from '$core/contracts/people';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { formatCount, formatTime } from '$lib/i18n/format';
  import { config } from '$lib/messages/config';
  import { packageText } from '$lib/messages/package';
  import { publishing } from '$lib/messages/publishing';
  import { actorName, terms } from '$lib/messages/vocabulary';
  import { completionWarning } from '$lib/packages/draft';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import { getParam, hrefWith } from '$lib/url-state';
  import VersionDetail from './VersionDetail.svelte';

  let { pack, editable, users }: { pack: Package; editable: boolean; users: UserName[] } = $props();

  const action = new Action();
  const list = new PagedList('versions', (query) =>
    api.endpoint('/strategy-packages/{package_id}/versions', { path: { package_id: pack.package_id }, query }),
  );
  const opened = $derived(Number(getParam('version')));

  function restore(number: number) {
    const { package_id, has_draft, draft_revision } = pack;
    return action.run({
      async confirm() {
        const warning = await completionWarning(package_id, { restore_version: number });
        return {
          title: publishing.restoreQuestion({ number }),
          effect: has_draft ? publishing.restoreOverDraft() : publishing.restoreEffect(),
          warning: warning && publishing.oncePublished({ warning }),
          verb: publishing.restore(),
          danger: has_draft,
        };
      },
      call: () =>
        api.post('/strategy-packages/{package_id}/versions/{version_number}/restore', {
          path: { package_id, version_number: number },
          body: { confirm: true, draft_revision },
        }),
      done: publishing.restored,
    });
  }
</script>

<ListPanel title={config.versions()} empty={publishing.noVersions()} {list} key={(version) => version.version_id}>
  {#snippet head()}
    <th>{publishing.version()}</th><th>{publishing.publishedAt()}</th><th>{publishing.publishedBy()}</th>
    <th class="number">{terms.queries()}</th><th class="number">{terms.accounts()}</th>
    <th>{terms.status()}</th>
  {/snippet}
  {#snippet row(version)}
    {const number = $derived(version.version_number)}
    <td>
      <a href={hrefWith({ version: String(number) })} aria-current={number === opened} data-sveltekit-noscroll>
        {packageText.version({ number })}
      </a>
      {#if version.restored_from_version_number !== null}
        <div class="muted">{publishing.restoredFrom({ number: version.restored_from_version_number })}</div>
      {/if}
    </td>
    <td>{formatTime(version.published_at)}</td>
    <td>{actorName(version.published_by)}</td>
    <td class="number">{formatCount(version.query_count)}</td>
    <td class="number">{formatCount(version.account_count)}</td>
    <td>
      {#if number === pack.version_number}
        <Badge tone="good">{publishing.inForce()}</Badge>
      {:else if editable}
        <Button disabled={action.busy} onclick={() => restore(number)}>{publishing.restore()}</Button>
      {/if}
    </td>
  {/snippet}
</ListPanel>
{#if opened}<VersionDetail packageId={pack.package_id} number={opened} {users} />{/if}
