import { fingerprintOf } from '../../catalog/selection.ts';
import type { ApplySuggestions, SeenAction, StaleSuggestion } from '../../core/contracts/suggestions.ts';
import { AppError } from '../../core/errors.ts';
import type { Finding } from './findings.ts';
import { idsOf, type Plan } from './plan.ts';

const REASONS: Record<StaleSuggestion['reason'], string> = {
  NOT_RUNNING: 'is not a running, recurring source of this package',
  NO_LONGER_SUGGESTED: 'no longer has this suggestion',
  LOSES_MORE: 'would now lose more videos than was shown',
  LIST_CHANGED: 'has changed since it was shown',
};

function describeAction(action: SeenAction): string {
  if (action.type === 'pause') return action.type;
  return `${action.type} ${action.type === 'speed_up' ? action.schedule_period : action.listing_limit}`;
}

export const fingerprintOfFindings = (findings: Finding[]): string =>
  fingerprintOf(findings.map(({ source_id, action }) => `${source_id} ${describeAction(action)}`));

/** The findings that a request names. Refuses the whole request if any of them no longer holds. */
export function recheck(plan: Plan, { all, suggestions = [] }: ApplySuggestions): Finding[] {
  if (all) {
    const findings = plan.findings.filter((finding) => finding.kind === all.kind);
    const { source_count, lost_count } = plan.total(findings);
    const isOtherList = all.fingerprint !== undefined && all.fingerprint !== fingerprintOfFindings(findings);
    if (source_count !== all.source_count || isOtherList)
      throw refusal({ source_id: null, kind: all.kind, reason: 'LIST_CHANGED' });
    if (lost_count > all.lost_count) throw refusal({ source_id: null, kind: all.kind, reason: 'LOSES_MORE' });
    return findings;
  }

  const running = new Set(idsOf(plan.running));
  const findingOf = new Map(plan.findings.map((finding) => [finding.source_id, finding]));
  const valid = new Set<Finding>();
  const stale: StaleSuggestion[] = [];
  for (const { source_id, kind, lost_count = Infinity, action } of suggestions) {
    const finding = findingOf.get(source_id);
    const isAsShown =
      finding?.kind === kind && describeAction(finding.action) === describeAction(action ?? finding.action);
    if (!running.has(source_id)) stale.push({ source_id, kind, reason: 'NOT_RUNNING' });
    else if (!isAsShown) stale.push({ source_id, kind, reason: 'NO_LONGER_SUGGESTED' });
    else if (plan.total([finding]).lost_count > lost_count) stale.push({ source_id, kind, reason: 'LOSES_MORE' });
    else valid.add(finding);
  }
  const [first, ...more] = stale;
  if (first) throw refusal(first, more);
  return [...valid];
}

function refusal(first: StaleSuggestion, more: StaleSuggestion[] = []): AppError {
  const subject = first.source_id ?? `The list of ${first.kind} sources`;
  const others = more.length > 0 ? `, and ${more.length} more no longer hold` : '';
  const message = `${subject} ${REASONS[first.reason]}${others}. Nothing was applied. Read the suggestions again.`;
  return new AppError('conflict', 'SUGGESTION_STALE', message, { stale: [first, ...more] });
}
