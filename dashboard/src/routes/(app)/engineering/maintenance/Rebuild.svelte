<script lang="ts">
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { maintenance, rebuildPhases } from '$lib/messages/maintenance';
  import { actorName } from '$lib/messages/vocabulary';
  import JobFailureNotice from '$lib/monitoring/JobFailureNotice.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Panel from '$lib/ui/Panel.svelte';

  const status = new Resource(() => api.endpoint('/system/rebuild'));
  const action = new Action();

  const start = () =>
    action.run({
      confirm: {
        title: maintenance.rebuildTitle(),
        effect: maintenance.rebuildEffect(),
        verb: maintenance.rebuild(),
        danger: true,
      },
      call: () => api.post('/system/rebuild', { body: { confirm: true } }),
      done: () => maintenance.rebuildStarted(),
    });
</script>

<Panel title={maintenance.rebuilding()} hint={maintenance.rebuildHint()} resource={status} height={21}>
  {#snippet actions()}
    <Button busy={action.busy} disabled={status.data?.rebuild !== null} onclick={start}>{maintenance.rebuild()}</Button>
  {/snippet}
  {#snippet children({ rebuild })}
    {#if rebuild}
      {const { phase, actor, started_at, done_runs: done, total_runs: total } = $derived(rebuild)}
      <p class="row spread"><strong>{rebuildPhases[phase]()}</strong>{maintenance.progress({ done, total })}</p>
      <progress aria-label={maintenance.rebuilding()} value={done} max={Math.max(total, 1)}></progress>
      <p class="small muted">{maintenance.startedBy({ actor: actorName(actor), time: formatTime(started_at) })}</p>
      {#if rebuild.failure}<div class="failure"><JobFailureNotice job="rebuild" failure={rebuild.failure} /></div>{/if}
    {:else}
      <p class="muted">{maintenance.idle()}</p>
    {/if}
  {/snippet}
</Panel>

<style>
  progress {
    width: 100%;
    accent-color: var(--accent);
  }
  .failure {
    margin-top: 12px;
  }
</style>
