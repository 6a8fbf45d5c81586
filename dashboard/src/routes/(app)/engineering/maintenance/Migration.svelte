<script lang="ts">
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { formatRate } from '$lib/i18n/format';
  import { engineering } from '$lib/messages/engineering';
  import { maintenance } from '$lib/messages/maintenance';
  import Button from '$lib/ui/Button.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';

  const status = new Resource(() => api.endpoint('/migration'), { refreshMs: 10_000 });
  const action = new Action();

  // Rounded down, so that 100% is shown only when nothing is left.
  const formatCompletion = (rate: number) => formatRate(Math.floor(rate * 1000) / 1000);

  const refuse = () =>
    action.run({
      confirm: { title: maintenance.requireTitle(), effect: maintenance.requireEffect(), verb: maintenance.require() },
      call: () => api.patch('/migration', { body: { package_required: true } }),
    });
  const allow = () => action.run({ call: () => api.patch('/migration', { body: { package_required: false } }) });
</script>

<Panel title={maintenance.migration()} hint={maintenance.migrationHint()} resource={status} flush>
  {#snippet children(data)}
    {const isComplete = $derived(data.unassigned_report_count === 0)}
    <StatGrid columns={6}>
      <Stat label={maintenance.completion()} value={formatCompletion(data.completion_rate)} />
      <Stat label={maintenance.placed()} value={data.placed_report_count} />
      <Stat label={maintenance.unassigned()} value={data.unassigned_report_count} />
      <Stat label={maintenance.dismissed()} value={data.dismissed_report_count} />
      <Stat label={maintenance.directions()} value={data.direction_count} />
      <Stat label={maintenance.sources()} value={data.source_count} />
    </StatGrid>
    <div class="row spread">
      {#if data.package_required}
        <p>{maintenance.required()}</p>
        <Button busy={action.busy} onclick={allow}>{maintenance.allow()}</Button>
      {:else}
        <p>
          {maintenance.optional()}
          {#if !isComplete}{maintenance.incomplete()}
            <a href="/engineering/unassigned">{engineering.unassigned()}</a>{/if}
        </p>
        <Button busy={action.busy} disabled={!isComplete} onclick={refuse}>{maintenance.require()}</Button>
      {/if}
    </div>
  {/snippet}
</Panel>

<style>
  div {
    padding: 14px var(--inset);
    border-top: 1px solid var(--border);
  }
</style>
