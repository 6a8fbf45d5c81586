<!-- @component Puts the thresholds to try into the URL, and saves the tried ones to the draft. -->
<script lang="ts">
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { config, ruleText, settingNames } from '$lib/messages/config';
  import { whatIf as text } from '$lib/messages/what-if';
  import { getOpenPackage } from '$lib/packages/context';
  import { RULES } from '$lib/packages/rule-groups';
  import { packagePath } from '$lib/paths';
  import { can } from '$lib/permissions';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Field from '$lib/ui/Field.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import { setParams } from '$lib/url-state';

  let { low, high }: { low: number | undefined; high: number | undefined } = $props();

  const open = getOpenPackage();
  const action = new Action();
  // Derived separately, so that a refresh with unchanged thresholds does not overwrite what is being typed.
  const [triedLow, triedHigh] = $derived([String(low ?? ''), String(high ?? '')]);
  let typedLow = $derived(triedLow);
  let typedHigh = $derived(triedHigh);
  const isTried = $derived(typedLow === triedLow && typedHigh === triedHigh);
  const isReversed = $derived(typedHigh !== '' && Number(typedLow) > Number(typedHigh));

  const fieldOf = (key: 'low_yield_threshold' | 'high_yield_threshold') => ({
    label: settingNames[key](),
    hint: ruleText[key](),
    type: 'number',
    required: true,
    min: 0,
    max: RULES.find((rule) => rule.key === key)?.max,
  });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void setParams({ low: typedLow, high: typedHigh });
  }

  const save = () =>
    action.run({
      call: () =>
        api.patch('/strategy-packages/{package_id}', {
          path: { package_id: open.id },
          body: {
            rules: { low_yield_threshold: low, high_yield_threshold: high },
            draft_revision: open.current.draft_revision,
          },
        }),
      done: config.saved,
    });
</script>

<Card title={text.thresholds()} hint={text.thresholdsHint()}>
  <form class="stack" onsubmit={submit}>
    <div class="fields">
      <Field
        {...fieldOf('low_yield_threshold')}
        bind:value={() => typedLow, (typed) => (typedLow = String(typed ?? ''))}
      />
      <Field
        {...fieldOf('high_yield_threshold')}
        bind:value={() => typedHigh, (typed) => (typedHigh = String(typed ?? ''))}
      />
      <div class="row">
        <Button type="submit" variant="primary" disabled={isReversed}>{text.try()}</Button>
        {#if can('operate') && open.current.status !== 'completed'}
          <Button disabled={!isTried || isReversed || low === undefined} busy={action.busy} onclick={save}>
            {text.save()}
          </Button>
          {#if open.current.has_draft}<a href="{packagePath(open.id, 'config')}#publish">{text.toPublish()}</a>{/if}
        {/if}
      </div>
    </div>
    {#if isReversed}<Notice tone="warn">{config.thresholdOrder()}</Notice>{/if}
  </form>
</Card>

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(18rem, 100%), 1fr));
    align-items: center;
    gap: var(--gap);
  }
</style>
