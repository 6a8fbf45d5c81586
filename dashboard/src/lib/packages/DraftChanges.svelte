<!-- @component What publishing would change, and the checks that it would fail. -->
<script lang="ts">
  import type { UserName } from '$core/contracts/people';
  import type { DraftDiff, SourceChangeKind } from '$core/contracts/versions';
  import { formatCount } from '$lib/i18n/format';
  import { publishing, sourceChanges } from '$lib/messages/publishing';
  import Badge from '$lib/ui/Badge.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import { changesOfRule, isBusinessRule, type BusinessRule } from './business-rule-text';
  import { CHANGE_TONES } from './change-tones';
  import { wordFailure } from './refusals';
  import RuleChanges from './RuleChanges.svelte';
  import { nameOf, settingOf, showSetting } from './settings';

  let { diff, users }: { diff: DraftDiff; users: UserName[] } = $props();

  const counts = $derived((Object.entries(diff.sources) as [SourceChangeKind, number][]).filter(([, count]) => count));
  const failures = $derived([...new Set(diff.failures.map(wordFailure))]);
</script>

<p class="muted">{publishing.becomes({ number: diff.to_version_number })}</p>
{#if counts.length + diff.settings.length === 0}
  <p>{publishing.same()}</p>
{:else}
  <dl>
    {#if counts.length > 0}
      <div>
        <dt class="small muted">{publishing.sources()}</dt>
        <dd class="row">
          {#each counts as [change, count] (change)}
            <Badge tone={CHANGE_TONES[change]}>{sourceChanges[change]()} {formatCount(count)}</Badge>
          {/each}
        </dd>
      </div>
    {/if}
    {#each diff.settings as { field, before, after } (field)}
      {const setting = $derived(settingOf(field))}
      {#if isBusinessRule(setting)}
        {const changes = $derived(changesOfRule(before as BusinessRule | null, after as BusinessRule))}
        {#if changes.length > 0}
          <div>
            <dt class="small muted">{nameOf(setting)}</dt>
            <dd><RuleChanges {changes} /></dd>
          </div>
        {/if}
      {:else}
        <div>
          <dt class="small muted">{setting ? nameOf(setting) : field}</dt>
          <dd>
            {#if diff.from_version_number !== null}<del class="muted">{showSetting(setting, before, users)}</del> →{/if}
            <ins>{showSetting(setting, after, users)}</ins>
          </dd>
        </div>
      {/if}
    {/each}
  </dl>
{/if}
{#if failures.length > 0}
  <Notice tone="warn">
    <strong>{publishing.blocked()}</strong>
    {#each failures as failure (failure)}<br />{failure}{/each}
  </Notice>
{/if}

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(13rem, 100%), 1fr));
    gap: 10px var(--gap);
  }
  ins {
    text-decoration: none;
  }
</style>
