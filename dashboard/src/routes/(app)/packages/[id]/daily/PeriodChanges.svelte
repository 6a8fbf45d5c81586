<script lang="ts">
  import type { DayRange } from '$core/calendar';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { DASH, formatCount, formatTime } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import { changeReasons, daily } from '$lib/messages/daily';
  import { stages } from '$lib/messages/funnel';
  import { actorName, periodName, platforms, terms } from '$lib/messages/vocabulary';
  import Badge from '$lib/ui/Badge.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';

  const TONES = {
    LOW_YIELD: 'warn',
    HIGH_YIELD: 'good',
    MANUAL: 'accent',
    REVERT: 'accent',
    CRAWLER_FAULT: 'accent',
    RULE_LOOSENED: 'accent',
  } as const;
  const BY_HAND = ['MANUAL', 'REVERT', 'RULE_LOOSENED'];

  let { packageId, range }: { packageId: string; range: DayRange | undefined } = $props();
  const list = new PagedList('changes', (page) =>
    range
      ? api.endpoint('/strategy-packages/{package_id}/frequency-events', {
          path: { package_id: packageId },
          query: { ...page, ...range },
        })
      : null,
  );
</script>

<ListPanel
  title={daily.changes()}
  hint={daily.changesHint()}
  {list}
  key={(event) => event.frequency_event_id}
  empty={daily.noChanges()}
>
  {#snippet head()}
    <th>{daily.changedAt()}</th>
    <th>{daily.source()}</th>
    <th>{terms.platform()}</th>
    <th>{daily.before()}</th>
    <th>{daily.after()}</th>
    <th>{daily.reason()}</th>
    <th class="number">{stages.business_pass_count()}</th>
    <th>{daily.ruleVersion()}</th>
    <th>{daily.manual()}</th>
  {/snippet}
  {#snippet row(event)}
    <td class="muted">{formatTime(event.created_at)}</td>
    <td class="text">{event.source_label}</td>
    <td>{platforms[event.platform]()}</td>
    <td class="muted">{periodName(event.old_schedule_period)}</td>
    <td>{periodName(event.new_schedule_period)}</td>
    <td><Badge tone={TONES[event.reason_code]}>{changeReasons[event.reason_code]()}</Badge></td>
    <td class="number">{event.business_pass_count === null ? DASH : formatCount(event.business_pass_count)}</td>
    <td>{event.rule_version}</td>
    <td>{BY_HAND.includes(event.reason_code) ? `${common.yes()} · ${actorName(event.triggered_by)}` : common.no()}</td>
  {/snippet}
</ListPanel>
