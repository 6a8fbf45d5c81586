import {
  SUGGESTION_KINDS,
  type SuggestionKind,
  type Suggestions,
  type SuggestionsQuery,
} from '../../core/contracts/suggestions.ts';
import { sumOf } from '../../core/sum.ts';
import type { ReadContext } from '../../warehouse/read/subject.ts';
import { rankedPage } from '../overlap/ranked-page.ts';
import { describeFindings } from './describe.ts';
import { readEvidence } from './evidence.ts';
import { tasksAt, type Finding } from './findings.ts';
import { idsOf, makePlan, roundTasks, type Plan } from './plan.ts';
import { fingerprintOfFindings } from './recheck.ts';
import { readPeriodChanges, readSchedules } from './roster.ts';
import { COMPARED_DAYS } from './thresholds.ts';

// No suggestion saves or adds more than a task a day, so the kinds stay apart.
const rankOf = ({ kind, tasks_saved_30d }: Finding) =>
  SUGGESTION_KINDS.indexOf(kind) * 2 * COMPARED_DAYS - tasks_saved_30d;

const ofKind = ({ findings }: Plan, kind: SuggestionKind) => findings.filter((finding) => finding.kind === kind);

export async function listSuggestions(
  context: ReadContext,
  package_id: string,
  query: SuggestionsQuery,
): Promise<Suggestions> {
  const { db, clock } = context;
  const [evidence, schedules] = await Promise.all([readEvidence(context, package_id), readSchedules(db, package_id)]);
  const periodChangedAt = await readPeriodChanges(db, [...evidence.full.keys()]);
  const plan = makePlan(evidence, { ...schedules, periodChangedAt }, clock.now());
  const page = rankedPage(query.kind ? ofKind(plan, query.kind) : plan.findings, rankOf, query);
  const items = await describeFindings(db, plan, page.items);
  return { ...evidence.range, ...page, items, totals: totalsOf(plan) };
}

function totalsOf(plan: Plan): Suggestions['totals'] {
  const { writes } = plan.evidence;
  const running = new Set(idsOf(plan.running));
  const totalOf = (kind: SuggestionKind) => {
    const findings = ofKind(plan, kind);
    return { ...plan.total(findings), fingerprint: fingerprintOfFindings(findings) };
  };
  return {
    ...plan.total(plan.findings),
    running_source_count: running.size,
    tasks_30d: roundTasks(sumOf(plan.running, (source) => tasksAt(source.schedule_period))),
    video_count: writes.countVideosOf(running),
    by_kind: {
      covered: totalOf('covered'),
      barren: totalOf('barren'),
      rejected: totalOf('rejected'),
      saturated: totalOf('saturated'),
    },
  };
}
