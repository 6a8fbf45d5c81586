<!-- @component Adds a digest or an alert, or changes the one with `id`. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Destinations, SubscriptionEvent } from '$core/contracts/subscriptions';
  import { MEASURE_LABELS } from '$core/figure-labels';
  import { EXPLORE_MEASURES } from '$core/figures';
  import { LANGUAGES } from '$core/language';
  import { describeQueryRule } from '$core/subscribed-query-wording';
  import { describeAlertRule, describeUsual, wordSubscriptionEvent } from '$core/subscription-wording';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { ON_DEMAND, Resource } from '$lib/api/resource.svelte';
  import { locale } from '$lib/i18n/locale';
  import { admin } from '$lib/messages/admin';
  import { describeFault } from '$lib/messages/faults';
  import { conditions, hourName, subscriptions, weekdayName } from '$lib/messages/subscriptions';
  import { can } from '$lib/permissions';
  import Message from '$lib/subscriptions/Message.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Select from '$lib/ui/Select.svelte';
  import DigestQueries from './DigestQueries.svelte';
  import { ALERT_DIMENSIONS, ruleOf, type Draft } from './draft';
  import FilterEditor from './FilterEditor.svelte';
  import QueryCondition from './QueryCondition.svelte';

  const HOURS = Array.from({ length: 21 }, (_, index) => index + 3);
  const MAX_NAME_LENGTH = 100;
  const WEEKDAYS = [1, 2, 3, 4, 5, 6, 7];
  const LANGUAGE_NAMES = { zh: '中文', en: 'English' };

  interface Props {
    id?: string;
    initial: Draft;
    destinations: Destinations;
    onclose: () => void;
  }
  let { id, initial, destinations, onclose }: Props = $props();

  const copy = () => $state.snapshot(initial) as Draft;
  let typed = $state(copy());
  const kind = $derived(typed.type === 'digest' ? 'digest' : 'alert');
  const rule = $derived(ruleOf(typed));
  const watched = $derived('saved_query_id' in rule ? 'aQuery' : 'aFigure');

  const savedQueries = new Resource(
    () => (can('sql') ? api.endpoint('/sql/saved-queries', { query: { page_size: 1000 } }) : null),
    ON_DEMAND,
  );
  // One that has gone since it was chosen is still named.
  const queryNames = $derived(
    new Map(
      [...initial.saved_queries, ...(savedQueries.data?.items ?? [])].map((query) => [
        query.saved_query_id,
        query.name,
      ]),
    ),
  );
  function watch(subject: typeof watched) {
    Object.assign(typed, { type: subject === 'aQuery' ? 'query_rows' : 'fall', threshold: '' });
    typed.saved_query_id ||= [...queryNames.keys()][0] ?? '';
  }

  const suggestedName = $derived.by(() => {
    if (rule.type === 'digest') return subscriptions[`${rule.period}Digest`]();
    if ('measure' in rule) return describeAlertRule(rule, locale.current);
    const described = describeQueryRule(rule, queryNames.get(rule.saved_query_id) ?? '…', locale.current);
    return described.slice(0, MAX_NAME_LENGTH).toWellFormed();
  });
  // A name that was only suggested goes on following the rule.
  untrack(() => typed.name === suggestedName && (typed.name = ''));
  const name = $derived(typed.name.trim() || suggestedName);
  const webhooks = $derived(destinations.webhooks.filter(({ kinds }) => kinds.includes(kind)));
  const mailHint = $derived.by(() => {
    if (!destinations.is_mail_configured) return subscriptions.noMail();
    const domains = destinations.mail_domains.join(', ');
    return domains ? subscriptions.mailDomains({ domains }) : subscriptions.mailListed();
  });

  function save() {
    const { hour, language, webhook_ids } = typed;
    const addresses = typed.addresses.split(/[\s,;，；、]+/).filter(Boolean);
    const body = { name, rule, hour, language, addresses, webhook_ids };
    return id
      ? api.patch('/subscriptions/{subscription_id}', { path: { subscription_id: id }, body })
      : api.post('/subscriptions', { body });
  }

  const previewing = new Action({ inline: true });
  let preview = $state.raw<{ of: string; event: SubscriptionEvent }>();
  const asked = $derived(JSON.stringify({ name, rule }));
  const showPreview = () =>
    previewing.run({
      call: async () =>
        (preview = { of: asked, event: await api.post('/subscriptions:preview', { body: { name, rule } }) }),
    });
</script>

<FormDialog
  title={id ? subscriptions.editTitle({ name: initial.name }) : subscriptions[`${kind}New`]()}
  verb={id ? admin.save() : admin.create()}
  {save}
  done={admin.saved}
  {onclose}
>
  <div class="fields stack">
    {#if kind === 'alert' && queryNames.size > 0}
      <Select
        label={subscriptions.watch()}
        bind:value={() => watched, watch}
        values={['aFigure', 'aQuery']}
        name={(subject) => subscriptions[subject]()}
      />
    {/if}
    {#if watched === 'aQuery'}
      <QueryCondition bind:typed names={queryNames} />
    {:else if typed.type !== 'digest'}
      <div class="pair">
        <Select
          label={subscriptions.measure()}
          bind:value={typed.measure}
          values={EXPLORE_MEASURES}
          name={(measure) => MEASURE_LABELS[measure][locale.current]}
        />
        <Select
          label={subscriptions.period()}
          bind:value={typed.period}
          values={['day', 'week']}
          name={(period) => subscriptions[`${period}Period`]()}
        />
      </div>
      <div class="pair">
        <Select
          label={subscriptions.condition()}
          bind:value={typed.type}
          values={['fall', 'below', 'above']}
          name={(type) => conditions[type]()}
        />
        {#if typed.type === 'fall'}
          <Field
            label={subscriptions.percent()}
            type="number"
            min="1"
            max="100"
            required
            bind:value={() => typed.percent, (value) => (typed.percent = String(value ?? ''))}
          />
        {:else}
          {const isRate = $derived(typed.measure === 'ingest_rate')}
          <Field
            label={isRate ? subscriptions.rateThreshold() : subscriptions.threshold()}
            type="number"
            min="0"
            max={isRate ? 100 : undefined}
            step="any"
            required
            bind:value={() => typed.threshold, (value) => (typed.threshold = String(value ?? ''))}
          />
        {/if}
      </div>
      {#if typed.type === 'fall'}<p class="small muted">{describeUsual(locale.current)}</p>{/if}
    {:else}
      <div class="pair">
        <Select
          label={subscriptions.howOften()}
          bind:value={typed.period}
          values={['day', 'week']}
          name={(period) => subscriptions[`${period}Digest`]()}
        />
        {#if typed.period === 'week'}
          <Select label={subscriptions.weekday()} bind:value={typed.weekday} values={WEEKDAYS} name={weekdayName} />
        {/if}
      </div>
    {/if}
    {#if watched === 'aFigure'}
      <FilterEditor bind:filters={typed.filters} dimensions={kind === 'digest' ? ['package_id'] : ALERT_DIMENSIONS} />
    {/if}
    {#if kind === 'digest' && queryNames.size > 0}<DigestQueries
        bind:ids={typed.saved_query_ids}
        names={queryNames}
      />{/if}
    <div class="pair">
      <Select label={subscriptions[`${kind}Hour`]()} bind:value={typed.hour} values={HOURS} name={hourName} />
      <Select
        label={subscriptions.mailLanguage()}
        bind:value={typed.language}
        values={LANGUAGES}
        name={(language) => LANGUAGE_NAMES[language]}
      />
    </div>
    <Field
      label={subscriptions.addresses()}
      hint={mailHint}
      inputmode="email"
      autocomplete="email"
      disabled={!destinations.is_mail_configured && !initial.addresses}
      bind:value={typed.addresses}
    />
    <fieldset class="row">
      <legend>{subscriptions.webhooks()}</legend>
      {#each webhooks as webhook (webhook.webhook_id)}
        <label>
          <input type="checkbox" value={webhook.webhook_id} bind:group={typed.webhook_ids} />
          {webhook.name}
          {#if !webhook.is_enabled}<span class="muted">{admin.disabled()}</span>{/if}
        </label>
      {:else}
        <p class="small muted">{subscriptions.noWebhooks()}</p>
      {/each}
    </fieldset>
    <Field
      label={admin.name()}
      placeholder={suggestedName}
      maxlength={MAX_NAME_LENGTH}
      autocomplete="off"
      bind:value={typed.name}
    />
    <div><Button busy={previewing.busy} onclick={showPreview}>{subscriptions.preview()}</Button></div>
    {#if previewing.error}<Notice tone="bad">{previewing.error}</Notice>{/if}
    {#if preview?.of === asked}
      {const worded = $derived(wordSubscriptionEvent(preview.event, locale.current, describeFault))}
      <section
        class="preview"
        aria-label={subscriptions.preview()}
        {@attach (node) => node.scrollIntoView({ block: 'nearest' })}
      >
        <h3>{worded.heading}</h3>
        <!-- Its links open apart, so that the form is not lost. -->
        <Message {worded} target="_blank" />
      </section>
    {/if}
  </div>
</FormDialog>

<style>
  .fields :global(.pair) {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    align-items: end;
    gap: 12px;
  }
  .fields :global(select) {
    width: 100%;
  }
  fieldset {
    gap: 6px 18px;
  }
  label {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  input {
    margin: 0;
    accent-color: var(--accent);
  }
  .preview {
    padding-top: 12px;
    border-top: 1px solid var(--border);
  }
</style>
