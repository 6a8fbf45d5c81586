<script lang="ts">
  import type { DomainRule } from '$contracts/sampler';
  import { Action } from '$lib/api/action.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Select from '$lib/ui/Select.svelte';
  import { api } from '$sampler/api';
  import { rule as text } from '$sampler/messages/domains';
  import { schedulerActions, terms } from '$sampler/messages/vocabulary';
  import { verdictName, VERDICTS } from '$sampler/verdicts';

  const CHOICES = VERDICTS.filter((verdict) => verdict !== 'unknown');

  let { rule }: { rule: DomainRule } = $props();

  const action = new Action();
  let isOverruling = $state(false);
  const change = $state<{ verdict: (typeof CHOICES)[number]; reason: string }>({ verdict: 'csr', reason: '' });

  const recheckNow = () =>
    action.run({
      call: () => api.post('/recheck', { body: { domain: rule.domain, signal: 'operator_request' } }),
      done: ({ deferred_count }) => (deferred_count > 0 ? text.deferred() : text.rechecking()),
    });

  const undo = () =>
    action.run({
      confirm: {
        title: text.undo(),
        effect: text.undoEffect({ base: verdictName(rule.base_verdict) }),
        verb: text.undo(),
      },
      call: () => api.delete('/domains/{domain}/overrule', { path: { domain: rule.domain } }),
      done: text.undone,
    });

  function begin() {
    Object.assign(change, { verdict: rule.verdict === 'csr' ? 'partial' : 'csr', reason: '' });
    isOverruling = true;
  }
</script>

<Button disabled={action.busy} onclick={recheckNow}>{text.recheck()}</Button>
<Button onclick={begin}>{text.overrule()}</Button>
{#if rule.overrule}<Button disabled={action.busy} onclick={undo}>{text.undo()}</Button>{/if}
{#if isOverruling}
  <FormDialog
    title={text.overruleTitle({ domain: rule.domain })}
    verb={text.overrule()}
    save={() => api.put('/domains/{domain}/overrule', { path: { domain: rule.domain }, body: change })}
    done={text.overruled}
    onclose={() => (isOverruling = false)}
  >
    <p class="muted">{text.overruleHint()}</p>
    <Select
      label={terms.verdict()}
      values={CHOICES}
      name={verdictName}
      hint={schedulerActions[change.verdict]()}
      bind:value={change.verdict}
    />
    {#if change.verdict === 'ssr'}<Notice tone="warn">{text.ssrWarning()}</Notice>{/if}
    <Field label={terms.reason()} multiline required maxlength={1000} bind:value={change.reason} />
  </FormDialog>
{/if}
