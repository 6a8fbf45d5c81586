<script lang="ts">
  import type { Subscription } from '$core/contracts/subscriptions';
  import { describeQueryFailure, describeQueryReading, describeQueryRule } from '$core/subscribed-query-wording';
  import { describeAlertRule, describeFilters, describeUnjudged, formatFigure } from '$core/subscription-wording';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { formatDay, formatTime } from '$lib/i18n/format';
  import { locale } from '$lib/i18n/locale';
  import { admin } from '$lib/messages/admin';
  import { describeFault } from '$lib/messages/faults';
  import { hourName, subscriptions, subscriptionStatuses, weekdayName } from '$lib/messages/subscriptions';
  import { deliveryErrorText, deliveryStatuses, webhooks } from '$lib/messages/webhooks';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import type { Tone } from '$lib/ui/tone';

  const DELIVERY_TONES = { pending: 'accent', delivered: 'good', failed: 'bad' } satisfies Record<string, Tone>;
  const STATUS_TONES = {
    active: 'good',
    paused: 'neutral',
    owner_disabled: 'warn',
    packages_deleted: 'warn',
  } satisfies Record<string, Tone>;

  interface Props {
    item: Subscription;
    isMine: boolean;
    webhookNames: string[];
    onedit: () => void;
  }
  let { item, isMine, webhookNames, onedit }: Props = $props();
  const { rule, name, reading, episode, last_message, saved_queries } = $derived(item);
  const path = $derived({ subscription_id: item.subscription_id });
  const action = new Action();

  const what = $derived.by(() => {
    const time = hourName(item.hour);
    const names = saved_queries.map((query) => query.name).join(locale.current === 'zh' ? '、' : ', ');
    if ('measure' in rule) return [describeAlertRule(rule, locale.current), subscriptions.checkedAt({ time })];
    if (rule.type !== 'digest')
      return [describeQueryRule(rule, names, locale.current), subscriptions.checkedAt({ time })];
    return [
      rule.period === 'day'
        ? subscriptions.daily({ time })
        : subscriptions.weekly({ time, day: weekdayName(rule.weekday) }),
      ...(names ? [subscriptions.withQueries({ names })] : []),
    ];
  });
  function figure(value: number | null) {
    if ('measure' in rule) return formatFigure(rule.measure, value, locale.current);
    return rule.type === 'digest' ? '' : describeQueryReading(rule, value, locale.current);
  }
  const inbox = $derived(isMine ? subscriptions.yourInbox() : subscriptions.inboxOf({ name: item.owner_name }));

  const toggle = () =>
    action.run({
      call: () => api.patch('/subscriptions/{subscription_id}', { path, body: { is_paused: !item.is_paused } }),
      done: admin.saved,
    });
  const test = () =>
    action.run({
      call: () => api.post('/subscriptions/{subscription_id}/test', { path }),
      done: subscriptions.testSent,
    });
  const remove = () =>
    action.run({
      confirm: {
        title: subscriptions.deleteTitle({ name }),
        effect: subscriptions.deleteEffect(),
        verb: webhooks.delete(),
        danger: true,
      },
      call: () => api.delete('/subscriptions/{subscription_id}', { path }),
      done: subscriptions.deleted,
    });
</script>

<li aria-label={name}>
  <div class="row spread">
    <h2>
      {name}
      {#if episode && item.status === 'active'}
        <Badge tone="bad">{subscriptions.firing({ day: formatDay(episode.since) })}</Badge>
      {:else}
        <Badge tone={STATUS_TONES[item.status]}>{subscriptionStatuses[item.status]()}</Badge>
      {/if}
      {#if saved_queries.some(({ failure }) => failure)}<Badge tone="warn">{subscriptions.cannotRun()}</Badge>{/if}
    </h2>
    <div class="row buttons">
      <Button variant="quiet" busy={action.busy} onclick={test}>{subscriptions.test()}</Button>
      <Button variant="quiet" onclick={onedit}>{webhooks.edit()}</Button>
      <Button variant="quiet" disabled={action.busy} onclick={toggle}>
        {item.is_paused ? subscriptions.resume() : subscriptions.pause()}
      </Button>
      <Button variant="quiet" disabled={action.busy} onclick={remove}>{webhooks.delete()}</Button>
    </div>
  </div>
  <p class="muted">{[...what, ...describeFilters(rule, item, locale.current)].join(' · ')}</p>
  {#each saved_queries as query (query.saved_query_id)}
    {#if query.failure}
      {const cause = $derived(describeQueryFailure(query.failure, locale.current, describeFault))}
      <div class="failure"><Notice tone="warn">{subscriptions.queryFailure({ name: query.name, cause })}</Notice></div>
    {/if}
  {/each}
  <dl>
    <div>
      <dt>{subscriptions.goesTo()}</dt>
      {#each [inbox, ...webhookNames, ...item.addresses] as place, index (index)}<dd>{place}</dd>{/each}
    </div>
    {#if rule.type !== 'digest'}
      <div>
        <dt>{subscriptions.lastCheck()}</dt>
        <dd>{formatTime(item.checked_at)}</dd>
        {#if reading && item.checked_through}
          <dd>
            {subscriptions[`${rule.period}Reading`]({
              day: formatDay(item.checked_through),
              value: figure(reading.value),
            })}
            {#if reading.usual !== null}· {subscriptions.usual({ value: figure(reading.usual) })}{/if}
          </dd>
          <dd class="small muted">{describeUnjudged(reading, locale.current)}</dd>
        {/if}
      </div>
    {/if}
    <div>
      <dt>{last_message?.is_test ? subscriptions.lastTest() : subscriptions.lastSent()}</dt>
      <dd>{formatTime(last_message?.created_at ?? null)}</dd>
      {#each last_message?.deliveries ?? [] as delivery (delivery.delivery_id)}
        <dd>
          <Badge tone={DELIVERY_TONES[delivery.status]}>{deliveryStatuses[delivery.status]()}</Badge>
          {delivery.address ?? delivery.webhook_name}
          {#if delivery.error}
            <p class="small muted">
              {deliveryErrorText(delivery.error)}
              {#if delivery.next_attempt_at}· {subscriptions.retry({ time: formatTime(delivery.next_attempt_at) })}{/if}
            </p>
          {/if}
        </dd>
      {/each}
    </div>
    <div>
      <dt>{rule.type === 'digest' ? subscriptions.nextDigest() : subscriptions.nextCheck()}</dt>
      <dd>{formatTime(item.next_at)}</dd>
      {#if item.is_waiting}<dd class="small muted">{subscriptions.waiting()}</dd>{/if}
    </div>
  </dl>
</li>

<style>
  li {
    padding: 14px var(--inset);
    list-style: none;
    overflow-wrap: anywhere;
  }
  li:not(:first-child) {
    border-top: 1px solid var(--border);
  }
  h2 {
    font-size: 0.9375rem;
  }
  .buttons {
    gap: 0;
  }
  .failure {
    margin-top: 8px;
  }
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(150px, 1fr));
    gap: 10px 20px;
    margin: 10px 0 0;
  }
  dt {
    font-size: 0.8125rem;
    font-weight: 600;
  }
  dd {
    margin: 2px 0 0;
  }
</style>
