// Where a part can be checked: the videos or runs behind it, and the operator's actions that bear on it.
import type { DayRange } from '$core/calendar';
import type { ChartEvent, PublishEvent } from '$core/contracts/events';
import type { Cause, ExplainPart, MovedSource } from '$core/contracts/explain';
import { evidenceNames } from '$lib/messages/explain';
import { settingOf, type Setting } from '$lib/packages/settings';
import { tabPath } from '$lib/packages/tab-path';
import type { Params } from '$lib/url-state';

const RUNS = { name: evidenceNames.runs, params: { view: 'runs' } };
const droppedAt = (stage: string) => ({ name: evidenceNames.dropped, params: { status: 'dropped', stage } });

/** Each as a view of the package's Videos tab. */
const EVIDENCE: Record<Cause, { name: () => string; params: Params }> = {
  runs: RUNS,
  fetched: RUNS,
  canonicalized: droppedAt('canonicalized'),
  rule: { ...droppedAt('business_passed'), name: evidenceNames.rejected },
  download: droppedAt('downloaded'),
  write: droppedAt('asset_written'),
  already_in_package: { name: evidenceNames.duplicates, params: { status: 'duplicate' } },
  not_reported: RUNS,
};

export const evidenceName = ({ cause }: ExplainPart): string => EVIDENCE[cause].name();

export const evidencePath = (part: ExplainPart, { from, to }: DayRange, source?: MovedSource): string =>
  tabPath(part.package_id, 'videos', {
    source: source?.source_id,
    source_type: source?.source_type,
    ...EVIDENCE[part.cause].params,
    rule: part.rule_id ?? undefined,
    from,
    to,
  });

const SETS_RUNS: Setting[] = ['low_yield_threshold', 'high_yield_threshold', 'max_retries', 'enabled_platforms'];

function publishBearsOn({ changes, sources }: PublishEvent, { cause, rule_id }: ExplainPart): boolean {
  const settings = changes.map(({ field }) => settingOf(field));
  const movesSources = sources.added + sources.edited + sources.removed > 0;
  if (cause === 'runs') return movesSources || SETS_RUNS.some((setting) => settings.includes(setting));
  if (cause === 'fetched')
    return movesSources || settings.includes('listing_limit') || settings.includes('search_mode');
  return cause === 'rule' && settings.some((setting) => setting === rule_id);
}

export function bearsOn(event: ChartEvent, part: ExplainPart): boolean {
  if (!('package_id' in event) || event.package_id !== part.package_id) return false;
  // The other events of a package are pauses, resumptions and deletions.
  return event.kind === 'publish' ? publishBearsOn(event, part) : part.cause === 'runs';
}
