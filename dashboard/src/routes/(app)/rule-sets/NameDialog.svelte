<!-- @component Creates a rule set and opens it, or renames and describes an existing one. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { goto } from '$app/navigation';
  import type { RuleSet } from '$core/contracts/rule-sets';
  import { api } from '$lib/api/client';
  import { ruleSets } from '$lib/messages/rule-sets';
  import { ruleSetPath } from '$lib/paths';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';

  let { existing, onclose }: { existing?: RuleSet; onclose: () => void } = $props();

  const { name = '', description = '' }: Partial<RuleSet> = untrack(() => existing) ?? {};
  const body = $state({ name, description });

  async function save() {
    if (existing) await api.patch('/rule-sets/{rule_set_id}', { path: { rule_set_id: existing.rule_set_id }, body });
    else await goto(ruleSetPath((await api.post('/rule-sets', { body })).rule_set_id));
  }
</script>

<FormDialog
  title={existing ? ruleSets.rename() : ruleSets.create()}
  verb={existing ? ruleSets.save() : ruleSets.createVerb()}
  {save}
  {onclose}
>
  <Field label={ruleSets.name()} required maxlength={200} bind:value={body.name} />
  <Field label={ruleSets.description()} multiline maxlength={2000} bind:value={body.description} />
</FormDialog>
