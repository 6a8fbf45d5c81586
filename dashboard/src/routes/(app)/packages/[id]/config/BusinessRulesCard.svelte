<script lang="ts">
  import type { BusinessRules } from '$core/business-rules/settings';
  import { BUSINESS_RULE_IDS } from '$core/business-rules/vocabulary';
  import { api } from '$lib/api/client';
  import { ON_DEMAND, Resource } from '$lib/api/resource.svelte';
  import { rulePreview } from '$lib/messages/rule-preview';
  import { ruleEditor } from '$lib/messages/rule-settings';
  import type { SettingsEditor } from '$lib/packages/settings-editor.svelte';
  import SettingsForm from '$lib/packages/SettingsForm.svelte';
  import { isAnyFaulty } from '$lib/rules/rule-errors';
  import RuleList from '$lib/rules/RuleList.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import RuleEffect from './RuleEffect.svelte';
  import RulePreviewSummary from './RulePreviewSummary.svelte';
  import RuleSetChoice from './RuleSetChoice.svelte';
  import { watchPreview } from './watch-preview.svelte';

  let { packageId, editor }: { packageId: string; editor: SettingsEditor } = $props();

  const uid = $props.id();
  const rules = $derived(Object.fromEntries(BUSINESS_RULE_IDS.map((id) => [id, editor.values[id]])) as BusinessRules);
  const isFaulty = $derived(isAnyFaulty(rules));
  const used = $derived(editor.values.rule_set);
  const shared = new Resource(
    () =>
      used &&
      api.endpoint('/rule-sets/{rule_set_id}/versions/{version_number}', {
        path: { rule_set_id: used.rule_set_id, version_number: used.version_number },
      }),
    ON_DEMAND,
  );
  const preview = watchPreview(
    () => packageId,
    () => (isFaulty ? null : rules),
  );
</script>

<Card title={ruleEditor.title()} hint={ruleEditor.hint()}>
  <RuleSetChoice {packageId} {used} disabled={editor.isDirty} />
  <SettingsForm {editor} obstacle={isFaulty ? ruleEditor.fixErrors() : undefined}>
    <RuleList
      {rules}
      shared={used ? shared.data?.business_rules : undefined}
      onchange={(id, rule) => editor.set(id, rule)}
    >
      {#snippet effect(id)}<RuleEffect {id} {preview} />{/snippet}
    </RuleList>
  </SettingsForm>
  {#if preview.data || !isFaulty}
    <div class="preview" role="group" aria-labelledby="{uid}-preview">
      <h3 id="{uid}-preview">{rulePreview.title()}</h3>
      <Loaded resource={preview} height={20}>
        {#snippet children(data)}<RulePreviewSummary preview={data} />{/snippet}
      </Loaded>
    </div>
  {/if}
</Card>

<style>
  .preview {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    margin-top: var(--gap);
    padding-top: var(--gap);
    border-top: 1px solid var(--border);
  }
</style>
