<!-- @component What a publish changed: each rule from its old to its new value, and how many sources. -->
<script lang="ts">
  import type { PublishEvent } from '$core/contracts/events';
  import { formatCount } from '$lib/i18n/format';
  import { eventText } from '$lib/messages/events';
  import { publishing, sourceChanges } from '$lib/messages/publishing';
  import { changesOfRule, isBusinessRule, type BusinessRule } from './business-rule-text';
  import RuleChanges from './RuleChanges.svelte';
  import { nameOf, settingOf, showSetting } from './settings';

  let { publish }: { publish: PublishEvent } = $props();

  const counts = $derived(
    (['added', 'edited', 'removed'] as const)
      .filter((change) => publish.sources[change] > 0)
      .map((change) => `${sourceChanges[change]()} ${formatCount(publish.sources[change])}`),
  );
</script>

{#if counts.length + publish.changes.length === 0}
  <p class="muted">{eventText.nothingChanged()}</p>
{:else}
  <dl>
    {#each publish.changes as { field, before, after } (field)}
      {const setting = $derived(settingOf(field))}
      <dt>{setting ? nameOf(setting) : field}</dt>
      <dd>
        {#if isBusinessRule(setting)}
          <RuleChanges changes={changesOfRule(before as BusinessRule, after as BusinessRule)} />
        {:else}
          <del class="muted">{showSetting(setting, before, [])}</del> → {showSetting(setting, after, [])}
        {/if}
      </dd>
    {/each}
    {#if counts.length > 0}
      <dt>{publishing.sources()}</dt>
      <dd>{counts.join(' · ')}</dd>
    {/if}
  </dl>
{/if}

<style>
  dt {
    margin-top: 4px;
    font-weight: 500;
  }
</style>
