<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import { toast } from 'svelte-sonner';
  import type { Block } from '$core/contracts/blocks';
  import { PLATFORMS } from '$core/vocabulary';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { UNHURRIED } from '$lib/api/resource.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { admin } from '$lib/messages/admin';
  import { blocks } from '$lib/messages/blocks';
  import { actorName, platforms, terms } from '$lib/messages/vocabulary';
  import { can } from '$lib/permissions';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Field from '$lib/ui/Field.svelte';
  import FilterSelect from '$lib/ui/FilterSelect.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import SearchBox from '$lib/ui/SearchBox.svelte';
  import { getOption, getParam } from '$lib/url-state';
  import BlockDialog from '$lib/videos/BlockDialog.svelte';
  import DeleteFilesDialog from '$lib/videos/DeleteFilesDialog.svelte';
  import { libraryVideoPath } from '$lib/videos/video-paths';

  const KINDS = ['video', 'author'] as const;

  const filters = $derived({
    keyword: getParam('keyword'),
    kind: getOption('kind', KINDS),
    platform: getOption('platform', PLATFORMS),
  });
  const list = new PagedList<Block, { total_count: number }>(
    'blocks',
    (page) => api.endpoint('/blocked-videos', { query: { ...filters, ...page } }),
    UNHURRIED,
  );

  // Only what is in sight is acted on.
  const ticks = new SvelteSet<string>();
  const shown = $derived(list.data?.items.map(({ block_id }) => block_id) ?? []);
  const ticked = $derived(shown.filter((id) => ticks.has(id)));
  function tick(ids: string[], isOn: boolean) {
    for (const id of ids) ticks[isOn ? 'add' : 'delete'](id);
  }

  let adding = $state<'pasted' | 'author'>();
  let deleting = $state<string[]>();
  let lifting = $state<{ block_ids: string[]; reason: string }>();

  async function lift({ block_ids, reason }: NonNullable<typeof lifting>) {
    const body = { block_ids, reason: reason.trim() || undefined, confirm: true as const };
    const { lifted_count } = await api.post('/blocked-videos:lift', { body });
    toast.success(blocks.lifted({ count: lifted_count }));
  }
</script>

{#snippet controls(block_ids: string[], variant: 'quiet' | 'secondary')}
  <Button {variant} onclick={() => (deleting = block_ids)}>{blocks.deleteFiles()}</Button>
  <Button {variant} onclick={() => (lifting = { block_ids, reason: '' })}>{blocks.lift()}</Button>
{/snippet}

<PageTitle title={blocks.pageTitle()} />
<div class="stack">
  <div class="row spread">
    <div>
      <a class="small" href="/library">{blocks.back()}</a>
      <h1>{blocks.pageTitle()}</h1>
      <p class="muted">{blocks.hint()}</p>
    </div>
    {#if can('operate')}
      <div class="row">
        <Button onclick={() => (adding = 'author')}>{blocks.blockAuthor()}</Button>
        <Button variant="primary" onclick={() => (adding = 'pasted')}>{blocks.blockVideos()}</Button>
      </div>
    {/if}
  </div>

  <ListPanel
    title={blocks.list()}
    hint={list.data && blocks.total({ count: list.data.total_count })}
    {list}
    key={(block) => block.block_id}
    empty={Object.values(filters).some(Boolean) ? blocks.noMatch() : blocks.none()}
  >
    {#snippet actions()}
      {#if ticked.length > 0}
        <span class="small muted">{blocks.ticked({ count: ticked.length })}</span>
        {@render controls(ticked, 'secondary')}
      {/if}
      <SearchBox label={blocks.search()} />
      <FilterSelect label={blocks.kind()} param="kind" values={KINDS} name={(kind) => blocks[kind]()} />
      <FilterSelect label={terms.platform()} param="platform" values={PLATFORMS} name={(name) => platforms[name]()} />
    {/snippet}
    {#snippet head()}
      {#if can('operate')}
        <th class="tick">
          <input
            type="checkbox"
            aria-label={blocks.tickAll()}
            indeterminate={ticked.length > 0 && ticked.length < shown.length}
            bind:checked={() => ticked.length === shown.length, (isOn) => tick(shown, isOn)}
          />
        </th>
      {/if}
      <th>{blocks.subject()}</th>
      <th>{blocks.reason()}</th>
      <th>{blocks.when()}</th>
      {#if can('operate')}<th><span class="visually-hidden">{admin.actions()}</span></th>{/if}
    {/snippet}
    {#snippet row({ block_id, block_key, kind, platform, label, reason, created_at, created_by })}
      {#if can('operate')}
        <td class="tick">
          <input
            type="checkbox"
            aria-label={blocks.tick({ label })}
            bind:checked={() => ticks.has(block_id), (isOn) => tick([block_id], isOn)}
          />
        </td>
      {/if}
      <td class="text">
        {#if kind === 'video'}
          <a href={libraryVideoPath(block_key)}>{label}</a>
        {:else}
          <strong>{label}</strong>
        {/if}
        <p class="small muted">
          <Badge tone={kind === 'author' ? 'warn' : 'neutral'}>{blocks[kind]()}</Badge>
          {platforms[platform]()}
        </p>
      </td>
      <td class="text">{reason}</td>
      <td>
        {formatTime(created_at)}
        <p class="small muted">{actorName(created_by)}</p>
      </td>
      {#if can('operate')}<td class="number">{@render controls([block_id], 'quiet')}</td>{/if}
    {/snippet}
  </ListPanel>
</div>

{#if adding}
  <BlockDialog videos={adding} onclose={() => (adding = undefined)} />
{:else if deleting}
  <DeleteFilesDialog block_ids={deleting} onclose={() => (deleting = undefined)} />
{:else if lifting}
  {const request = $derived(lifting)}
  <FormDialog
    title={blocks.liftQuestion({ count: request.block_ids.length })}
    verb={blocks.lift()}
    save={() => lift(request)}
    onclose={() => (lifting = undefined)}
  >
    <p class="muted">{blocks.liftEffect()}</p>
    <Field label={blocks.liftReason()} maxlength={1000} bind:value={lifting.reason} />
  </FormDialog>
{/if}

<style>
  .tick {
    width: 1%;
    padding-right: 0;
  }
</style>
