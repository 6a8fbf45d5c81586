<script lang="ts">
  import Button from '$lib/ui/Button.svelte';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import { api } from '$sampler/api';
  import { domains } from './messages/domains';

  let isOpen = $state(false);
  let text = $state('');
  let outcome = { queued: 0, judged: 0 };

  async function save() {
    const { queued_count, judged } = await api.post('/domains', {
      body: { domains: text.split(/[\s,，、;；]+/).filter(Boolean) },
    });
    outcome = { queued: queued_count, judged: judged.length };
    text = '';
  }
</script>

<Button variant="primary" onclick={() => (isOpen = true)}>{domains.submitTitle()}</Button>
{#if isOpen}
  <FormDialog
    title={domains.submitTitle()}
    verb={domains.submit()}
    {save}
    done={() => domains.submitted(outcome)}
    onclose={() => (isOpen = false)}
  >
    <Field label={domains.hostNames()} hint={domains.hostNamesHint()} multiline required bind:value={text} />
  </FormDialog>
{/if}
