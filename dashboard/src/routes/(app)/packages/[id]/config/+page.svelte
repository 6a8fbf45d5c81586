<script lang="ts">
  import { config, newPackage } from '$lib/messages/config';
  import BasicsCard from '$lib/packages/BasicsCard.svelte';
  import { getOpenPackage } from '$lib/packages/context';
  import DraftSources from '$lib/packages/DraftSources.svelte';
  import ImportCard from '$lib/packages/ImportCard.svelte';
  import PublishCard from '$lib/packages/PublishCard.svelte';
  import { factsOf, flatten } from '$lib/packages/settings';
  import { Users } from '$lib/packages/users.svelte';
  import { can } from '$lib/permissions';
  import Choice from '$lib/ui/Choice.svelte';
  import Facts from '$lib/ui/Facts.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import { getChoice } from '$lib/url-state';
  import BusinessRulesCard from './BusinessRulesCard.svelte';
  import ExportCard from './ExportCard.svelte';
  import ImportHistory from './ImportHistory.svelte';
  import OperationCard from './OperationCard.svelte';
  import PlatformsCard from './PlatformsCard.svelte';
  import RulesCard from './RulesCard.svelte';
  import SlowingCard from './SlowingCard.svelte';
  import Versions from './Versions.svelte';

  const SECTIONS = ['settings', 'versions', 'imports'] as const;

  const open = getOpenPackage();
  const pack = $derived(open.current);
  const section = $derived(getChoice('section', SECTIONS));
  const editable = $derived(can('operate') && pack.status !== 'completed');

  let takeBacks = $state(0);

  const users = new Users();
  const { settings, editors } = open;
</script>

{#if pack.status === 'completed'}<Notice>{config.readOnly()}</Notice>{/if}
<div class="row">
  <Choice label={config.sections()} param="section" values={SECTIONS} name={(value) => config[value]()} />
</div>

<div class="stack columns">
  <div class="stack">
    {#if section === 'versions'}
      <Versions {pack} {editable} users={users.items} />
    {:else if section === 'imports'}
      <ImportHistory packageId={open.id} />
    {:else}
      {#if editable}<ImportCard packageId={open.id} />{/if}
      {#if editable && settings.data}
        <BasicsCard editor={editors.basics} {users} />
        <RulesCard editor={editors.rules} />
        <BusinessRulesCard packageId={open.id} editor={editors.business} />
        <PlatformsCard editor={editors.platforms} />
      {:else}
        <Panel title={config.basics()} resource={settings} height={320}>
          {#snippet children(data)}<Facts facts={factsOf(flatten(data), users.items)} />{/snippet}
        </Panel>
      {/if}
      {#if pack.has_draft}<DraftSources packageId={open.id} />{/if}
    {/if}
  </div>
  <div class="stack" id="publish">
    <PublishCard
      {pack}
      users={users.items}
      obstacle={open.hasUnsaved ? newPackage.unsaved() : undefined}
      ontakenback={() => takeBacks++}
    />
    {#if can('intervene')}
      {#key `${pack.version_number} ${takeBacks}`}<SlowingCard packageId={open.id} />{/key}
    {/if}
    {#if can('operate')}<OperationCard {pack} hasUnsaved={open.hasUnsaved} />{/if}
    {#if can('export')}<ExportCard {pack} />{/if}
  </div>
</div>

<style>
  @media (width >= 1000px) {
    .columns {
      grid-template-columns: minmax(0, 1fr) 21rem;
      align-items: start;
    }
  }
</style>
