<!-- @component What can be done to one source. It offers only what the source's state and the user's role allow. -->
<script lang="ts">
  import type { SourcePatch } from '$core/contracts/source-controls';
  import type { SourceWithFigures } from '$core/contracts/sources';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { controls } from '$lib/messages/source-controls';
  import { completionWarning } from '$lib/packages/draft';
  import { COLLECTIONS } from '$lib/paths';
  import { can } from '$lib/permissions';
  import ActionMenu from '$lib/ui/ActionMenu.svelte';
  import CopyDialog from './CopyDialog.svelte';
  import { labelOf } from './source-text';
  import SourceDialog from './SourceDialog.svelte';

  let { source, ondelete }: { source: SourceWithFigures; ondelete?: () => void } = $props();

  const action = new Action();
  const name = $derived(labelOf(source));
  let dialog = $state<'edit' | 'schedule' | 'copy'>();
  const onclose = () => (dialog = undefined);

  const route = $derived(`/${COLLECTIONS[source.source_type]}/{source_id}` as const);
  const path = $derived({ source_id: source.source_id });
  const change = (body: SourcePatch) => api.patch(route, { path, body });

  const run = () => action.run({ call: () => api.post(`${route}/run`, { path }), done: () => controls.ran() });
  const resume = () => action.run({ call: () => change({ status: 'active' }), done: () => controls.resumed() });
  const pause = () =>
    action.run({
      confirm: { title: controls.pauseTitle({ name }), effect: controls.pauseEffect(), verb: controls.pause() },
      call: () => change({ status: 'paused' }),
      done: () => controls.paused(),
    });
  const toggleLock = () =>
    action.run({
      call: () => change({ is_period_locked: !source.is_period_locked }),
      done: (changed) => (changed?.is_period_locked ? controls.locked() : controls.unlocked()),
    });
  const remove = () =>
    action.run({
      confirm: async () => ({
        title: controls.deleteTitle({ name }),
        effect: controls.deleteEffect(),
        warning: await completionWarning(source.package_id, { delete_source_id: source.source_id }),
        verb: controls.delete(),
        danger: true,
      }),
      call: () => api.delete(route, { path, query: { confirm: 'true' } }).then(ondelete),
      done: () => controls.deleted(),
    });

  const items = $derived.by(() => {
    const { status, is_enabled, task_status } = source;
    const isOpen = status !== 'completed';
    const isLive = isOpen && status !== 'draft' && status !== 'paused';
    const mayEdit = isOpen && can('operate');
    return [
      { label: controls.edit(), select: () => (dialog = 'edit'), offered: mayEdit },
      { label: controls.editSchedule(), select: () => (dialog = 'schedule'), offered: mayEdit },
      { label: source.is_period_locked ? controls.unlock() : controls.lock(), select: toggleLock, offered: mayEdit },
      { label: controls.run(), select: run, offered: isLive && is_enabled && task_status !== 'running' },
      { label: controls.pause(), select: pause, offered: isLive },
      { label: controls.resume(), select: resume, offered: status === 'paused' },
      { label: controls.copy(), select: () => (dialog = 'copy'), offered: can('operate') },
      { label: controls.delete(), select: remove, danger: true, offered: can('operate') },
    ].filter(({ offered }) => offered);
  });
</script>

{#if items.length > 0}<ActionMenu label={controls.actionsOf({ name })} {items} busy={action.busy} />{/if}

<div class="dialogs">
  {#if dialog === 'copy'}
    <CopyDialog {source} {onclose} />
  {:else if dialog}
    <SourceDialog
      packageId={source.package_id}
      type={source.source_type}
      {source}
      onlySchedule={dialog === 'schedule'}
      {onclose}
    />
  {/if}
</div>

<style>
  .dialogs {
    font-size: 0.875rem;
    white-space: normal;
  }
</style>
