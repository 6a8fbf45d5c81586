<script lang="ts">
  import type { InboxItem } from '$core/contracts/notifications';
  import { failedRunsPath } from '$core/failed-runs-path';
  import { describeGaps } from '$core/reason-names';
  import { wordSilence } from '$core/silence-wording';
  import { wordSubscriptionEvent } from '$core/subscription-wording';
  import { formatTime } from '$lib/i18n/format';
  import { joinSentences } from '$lib/i18n/join-sentences';
  import { locale } from '$lib/i18n/locale';
  import { describeFault } from '$lib/messages/faults';
  import { inbox, notificationKinds } from '$lib/messages/inbox';
  import { attentionReasons } from '$lib/messages/overview';
  import { heldReasonName } from '$lib/messages/queues';
  import { runErrorName } from '$lib/messages/runs';
  import { platforms } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import { packagePath } from '$lib/paths';
  import { can } from '$lib/permissions';
  import Message from '$lib/subscriptions/Message.svelte';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';

  let { item, onread }: { item: InboxItem; onread?: () => void } = $props();

  const worded = $derived(
    item.kind === 'digest' || item.kind === 'alert'
      ? wordSubscriptionEvent(item, locale.current, describeFault)
      : undefined,
  );
  const silence = $derived(item.kind === 'platform_silent' ? wordSilence(item.data, locale.current) : undefined);
  const text = $derived.by(() => {
    switch (item.kind) {
      case 'account_paused':
        return inbox.accountPaused({ account: item.data.account_name, reason: runErrorName(item.data.error_code) });
      case 'package_needs_attention':
        return item.data.reasons.map((reason) => attentionReasons[reason]()).join(' · ');
      case 'quality_alert':
        return inbox.heldBack({ count: item.data.count, reason: heldReasonName(item.data.reason_code) });
      case 'tasks_failed':
        return inbox.tasksFailed({ count: item.data.count, reason: runErrorName(item.data.reason_code) });
      case 'accounts_refused': {
        const { platform, worker_ids, account_count, resumed_count } = item.data;
        return joinSentences([
          inbox.accountsRefused({ platform: platforms[platform](), count: account_count }),
          ...(worker_ids ? [inbox.refusedWorkers({ workers: worker_ids.join(', ') })] : []),
          ...(resumed_count > 0 ? [inbox.accountsResumed({ count: resumed_count })] : []),
        ]);
      }
      case 'platform_silent':
        return joinSentences(silence?.lines ?? []);
      case 'reports_lost': {
        const { topic, reader, count, gaps } = item.data;
        const where = { topic, reader: inbox[reader](), offsets: describeGaps(gaps) };
        return count === null ? inbox.maybeLost(where) : inbox.lost({ ...where, count });
      }
    }
  });

  // Crawlers must report again from the earliest gap. If a gap has no time, that moment is unknown.
  const lastReadAt = $derived.by(() => {
    const times = item.kind === 'reports_lost' ? item.data.gaps.map((gap) => gap.last_message_at) : [];
    return times.includes(null) ? undefined : times.toSorted()[0];
  });

  const failures = $derived(
    item.kind === 'digest' || item.kind === 'alert' || !can('monitor')
      ? undefined
      : failedRunsPath(item, item.package_id),
  );
  const href = $derived.by(() => {
    if (worded) return worded.link.path;
    if (silence) return '/platforms';
    if (failures && (item.kind === 'tasks_failed' || item.kind === 'accounts_refused')) return failures;
    if (item.kind === 'quality_alert' && can('engineer')) {
      const filter = { reason_code: item.data.reason_code, ...(item.package_id && { package_id: item.package_id }) };
      return `/engineering/quality?${new URLSearchParams(filter)}`;
    }
    if (item.package_id === null || item.package_name === null) return undefined;
    if (item.kind !== 'account_paused') return packagePath(item.package_id);
    return `${packagePath(item.package_id, 'sources')}?${new URLSearchParams({ type: 'account', keyword: item.data.account_name })}`;
  });
  const title = $derived(
    worded?.heading ??
      silence?.title ??
      [notificationKinds[item.kind](), item.package_name].filter(Boolean).join(' · '),
  );
</script>

<li class={{ unread: !item.is_read }}>
  <span class="swatch"><span class="visually-hidden">{item.is_read ? '' : inbox.unread()}</span></span>
  <div class="words">
    <h2>
      {#if href}<a {href} onclick={onread}>{title}</a>{:else}{title}{/if}
      <SampleBadge of={item} />
      {#if item.is_mine && !worded}<Badge tone="accent">{inbox.mine()}</Badge>{/if}
    </h2>
    {#if worded}<Message {worded} onopen={onread} />{:else}<p class="muted">{text}</p>{/if}
    {#if failures && failures !== href}<p><a href={failures} onclick={onread}>{inbox.seeFailures()}</a></p>{/if}
    {#if item.updated_at !== item.created_at}
      <p class="muted">{inbox.latest({ time: formatTime(item.updated_at) })}</p>
    {/if}
    {#if lastReadAt}<p class="muted">{inbox.lastRead({ time: formatTime(lastReadAt) })}</p>{/if}
  </div>
  <div class="row small muted">
    {#if onread}<Button variant="quiet" onclick={onread}>{inbox.markRead()}</Button>{/if}
    <time datetime={item.created_at}>{formatTime(item.created_at)}</time>
  </div>
</li>

<style>
  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: baseline;
    gap: 0 12px;
    padding: 12px var(--inset);
    border-top: 1px solid var(--border);
  }
  .swatch {
    border-radius: 50%;
  }
  .unread .swatch {
    background: var(--accent);
  }
  h2 {
    font-size: 0.875rem;
    font-weight: 400;
  }
  .unread h2 {
    font-weight: 600;
  }
  @media (width < 640px) {
    .row {
      grid-column: 2;
      flex-direction: row-reverse;
      justify-content: start;
    }
  }
</style>
