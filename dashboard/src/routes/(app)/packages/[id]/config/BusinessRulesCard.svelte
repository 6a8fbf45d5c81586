<script lang="ts">
  import type { BusinessRules } from '$core/business-rules/settings';
  import { BUSINESS_RULE_IDS } from '$core/business-rules/vocabulary';
  import { rulePreview } from '$lib/messages/rule-preview';
  import { ruleEditor, ruleNotes } from '$lib/messages/rule-settings';
  import { ruleNames } from '$lib/messages/rules';
  import type { SettingsEditor } from '$lib/packages/settings-editor.svelte';
  import SettingsForm from '$lib/packages/SettingsForm.svelte';
  import Card from '$lib/ui/Card.svelte';
  import { showIfLinked } from '$lib/ui/linked';
  import Loaded from '$lib/ui/Loaded.svelte';
  import { errorsOf, hasErrors } from './rule-errors';
  import RuleEffect from './RuleEffect.svelte';
  import RuleFields from './RuleFields.svelte';
  import RulePreviewSummary from './RulePreviewSummary.svelte';
  import { watchPreview } from './watch-preview.svelte';

  let { packageId, editor }: { packageId: string; editor: SettingsEditor } = $props();

  const uid = $props.id();
  const rules = $derived(
    BUSINESS_RULE_IDS.map((id) => ({ id, rule: editor.values[id], errors: errorsOf(editor.values[id]) })),
  );
  const isFaulty = $derived(rules.some(({ errors }) => hasErrors(errors)));
  const preview = watchPreview(
    () => packageId,
    () => (isFaulty ? null : (Object.fromEntries(rules.map(({ id, rule }) => [id, rule])) as BusinessRules)),
  );
</script>

<Card title={ruleEditor.title()} hint={ruleEditor.hint()}>
  <SettingsForm {editor} obstacle={isFaulty ? ruleEditor.fixErrors() : undefined}>
    <div>
      {#each rules as { id, rule, errors } (id)}
        <div id="rule-{id}" class="rule" role="group" aria-labelledby="{uid}-{id}-name" {@attach showIfLinked}>
          <div class="head">
            <div>
              <label id="{uid}-{id}-name" for="{uid}-{id}">{ruleNames[id]()}</label>
              <p id="{uid}-{id}-note" class="small muted">{ruleNotes[id]()}</p>
            </div>
            <input
              id="{uid}-{id}"
              type="checkbox"
              role="switch"
              aria-describedby="{uid}-{id}-note"
              bind:checked={() => rule.enabled, (enabled) => editor.set(id, { ...rule, enabled })}
            />
          </div>
          <!-- An error keeps a rule open, since it blocks saving even when the rule is off. -->
          {#if rule.enabled || hasErrors(errors)}
            <div class="settings">
              <RuleFields {rule} {errors} onchange={(changed) => editor.set(id, changed)} /><RuleEffect
                {id}
                {preview}
              />
            </div>
          {/if}
        </div>
      {/each}
    </div>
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
  .rule {
    padding: 10px 0;
    border-top: 1px solid var(--border);
  }
  .preview {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    margin-top: var(--gap);
    padding-top: var(--gap);
    border-top: 1px solid var(--border);
  }
  .head {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    gap: var(--gap);
  }
  label {
    font-weight: 600;
  }
  .settings {
    display: grid;
    gap: 12px;
    margin-top: 10px;
    padding: 12px;
    border-radius: var(--radius-small);
    background: var(--page);
    overflow-wrap: anywhere;
  }
  [role='switch'] {
    width: 40px;
    height: 24px;
    margin: 0;
    padding: 0;
    border: 0;
    border-radius: 12px;
    background: radial-gradient(circle, var(--surface) 8.5px, transparent 9.5px) left / 24px no-repeat var(--muted);
    cursor: pointer;
    appearance: none;
  }
  [role='switch']:checked {
    background-color: var(--accent);
    background-position: right;
  }
  @media (forced-colors: active) {
    [role='switch'] {
      appearance: auto;
    }
  }
</style>
