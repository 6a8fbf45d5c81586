// Whether publishing the draft's business rules would halve a package's intake.
import { isDeepStrictEqual } from 'node:util';
import { requirePackage } from '../../catalog/packages/read-packages.ts';
import { getLatestVersion, getVersion } from '../../catalog/packages/versions.ts';
import { findRuleProblems } from '../../core/business-rules/problems.ts';
import { compileForRecords, fieldsReadBy, type Verdict } from '../../core/business-rules/recorded.ts';
import type { BusinessRules } from '../../core/business-rules/settings.ts';
import { BUSINESS_RULE_IDS } from '../../core/business-rules/vocabulary.ts';
import { SECOND } from '../../core/clock.ts';
import { TRIED_DAYS, type IntakeChange } from '../../core/contracts/rule-preview.ts';
import type { PackageVersion } from '../../core/contracts/versions.ts';
import { inTime } from '../../infra/outage.ts';
import type { Stores } from '../../infra/stores.ts';
import type { JudgedVideo } from '../../warehouse/read/judged-videos.ts';
import { resolveDayRange, type ReadContext } from '../../warehouse/read/query.ts';
import { runSetOf } from '../../warehouse/read/run-sets.ts';
import { visitVideos } from './visit-videos.ts';

const SAMPLE_SIZE = 5000;
/** A person is waiting for the question. */
const LONGEST_WAIT_MS = 5 * SECOND;

export async function foreseeIntakeChange(
  context: ReadContext & Pick<Stores, 'logger'>,
  package_id: string,
): Promise<IntakeChange> {
  const { db } = context;
  const { version_id } = await requirePackage(db, package_id);
  const rules = (await getLatestVersion(db, package_id)).rules.business_rules;
  const live = version_id === null ? null : await getVersion(db, version_id);
  // Rules with a problem cannot be published, and the draft's checks say so.
  if (!live || isDeepStrictEqual(live.rules.business_rules, rules) || findRuleProblems(rules).length > 0) {
    return { warning: null, estimate: null };
  }
  return compareIntake(context, live, rules, SAMPLE_SIZE);
}

export async function compareIntake(
  context: ReadContext & Pick<Stores, 'logger'>,
  live: PackageVersion,
  rules: BusinessRules,
  sampleSize: number,
): Promise<IntakeChange> {
  const givenUp = new AbortController();
  try {
    const estimate = await inTime(estimateIntake(context, live, rules, sampleSize, givenUp.signal), LONGEST_WAIT_MS);
    return { warning: warningOf(estimate), estimate };
  } catch (error) {
    givenUp.abort();
    context.logger.warn({ err: error, package_id: live.package_id }, 'Cannot estimate the intake under the new rules');
    return { warning: 'NOT_CHECKED', estimate: null };
  }
}

async function estimateIntake(
  context: ReadContext,
  live: PackageVersion,
  rules: BusinessRules,
  sampleSize: number,
  signal: AbortSignal,
) {
  const runs = await runSetOf(context, { package_id: live.package_id }, resolveDayRange(context.clock, {}, TRIED_DAYS));
  const judgeNow = compileForRecords(live.rules.business_rules);
  const judgeNext = compileForRecords(rules);
  let [before, after, atRisk] = [0, 0, 0];
  const { sampled_count } = await visitVideos(context.clickhouse, runs, {
    fields: fieldsReadBy(live.rules.business_rules, rules),
    sampleSize,
    signal,
    visit(video, weight) {
      const now = judgeNow(video);
      if (!video.has_passed && isRejectedRegardless(video, now, live)) return;
      const passesNow = video.has_passed ? now.result !== 'reject' : now.result === 'pass';
      const next = judgeNext(video);
      if (passesNow) before += weight;
      if (next.result === 'pass' || (next.result === 'undecided' && passesNow)) after += weight;
      if (passesNow && fallsIfUnknown(next) && !fallsIfUnknown(now)) atRisk += weight;
    },
  });
  return {
    ...runs.range,
    sampled_count,
    before_count: Math.round(before),
    after_count: Math.round(after),
    at_risk_count: Math.round(atRisk),
  };
}

const fallsIfUnknown = (verdict: Verdict) => verdict.result === 'undecided' && !verdict.isKept;

/** By a crawler's own rule, or against what the rules in force make of the record. Other rules would not bring it in. */
function isRejectedRegardless({ rejection: [rule_id, rule_version] }: JudgedVideo, now: Verdict, live: PackageVersion) {
  if (!BUSINESS_RULE_IDS.some((id) => id === rule_id)) return true;
  return now.result === 'pass' && (rule_version === '' || rule_version === live.rule_version);
}

function warningOf({ before_count, after_count, at_risk_count }: NonNullable<IntakeChange['estimate']>) {
  if (before_count === 0) return null;
  if (after_count * 2 <= before_count) return 'INTAKE_HALVES';
  return (after_count - at_risk_count) * 2 <= before_count ? 'INTAKE_MAY_HALVE' : null;
}
