import type { FilterBreakdown } from '$core/contracts/runs';
import { formatCount } from '$lib/i18n/format';
import { losses, stages } from '$lib/messages/funnel';
import { reasonName } from '$lib/messages/rules';
import { breakdown } from '$lib/messages/runs';
import { stepStages } from '$lib/messages/videos';

export interface BreakdownRow {
  kind: 'total' | 'loss' | 'rule';
  label: string;
  /** Null when the stage was not reported. */
  count: number | null;
  rule_id?: string | null;
  rule_version?: string | null;
}

function rowsOfStage({
  stage,
  lost_count,
  not_detailed_count,
  rules,
}: FilterBreakdown['stages'][number]): BreakdownRow[] {
  const label = stage === 'business_passed' ? breakdown.rulesTotal() : stepStages[stage]();
  const reported = rules
    .filter((rule) => rule.rule_id !== null || rule.rejected_count > 0)
    .map(({ rule_id, rule_version, rejected_count, reasons }): BreakdownRow => {
      const named = reasons.map(({ reason_code, rejected_count: count }) => {
        const name = reason_code === null ? breakdown.noReason() : reasonName(reason_code);
        return reasons.length > 1 ? `${name} (${formatCount(count)})` : name;
      });
      return {
        kind: 'rule',
        label: named.join(', ') || breakdown.allPassed(),
        count: rejected_count,
        rule_id,
        rule_version,
      };
    });
  const rest: BreakdownRow[] = not_detailed_count
    ? [{ kind: 'rule', label: breakdown.notDetailed(), count: not_detailed_count }]
    : [];
  return [{ kind: 'loss', label, count: lost_count }, ...reported, ...rest];
}

/** From fetched down to ingested, with each stage's loss followed by its rules. */
export const breakdownRows = (data: FilterBreakdown): BreakdownRow[] => [
  { kind: 'total', label: stages.candidate_count(), count: data.candidate_count },
  ...data.stages.flatMap(rowsOfStage),
  ...(['download_pending', 'unexplained', 'already_in_package'] as const)
    .filter((loss) => data.losses[loss] > 0)
    .map((loss): BreakdownRow => ({ kind: 'loss', label: losses[loss](), count: data.losses[loss] })),
  { kind: 'total', label: stages.ingested_count(), count: data.ingested_count },
];
