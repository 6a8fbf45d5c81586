// What other business rules would have done to the videos that a package recorded.
import PQueue from 'p-queue';
import { requirePackage } from '../../catalog/packages/read-packages.ts';
import { getLatestVersion, getVersion } from '../../catalog/packages/versions.ts';
import { changeRules } from '../../catalog/rule-sets/package-rules.ts';
import { histogramsOf } from '../../core/business-rules/distribution.ts';
import { compileForRecords, faultOf, fieldsReadBy, MEASURED_FIELDS } from '../../core/business-rules/recorded.ts';
import type { BusinessRules } from '../../core/business-rules/settings.ts';
import { BUSINESS_RULE_IDS } from '../../core/business-rules/vocabulary.ts';
import { SECOND } from '../../core/clock.ts';
import {
  TRIED_DAYS,
  type RuleExample,
  type RulePreview,
  type RulePreviewRequest,
} from '../../core/contracts/rule-preview.ts';
import { AppError } from '../../core/errors.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { callers } from '../../infra/postgres/locks.ts';
import { readShownVideos } from '../../warehouse/read/judged-videos.ts';
import { resolveDayRange, type ReadContext } from '../../warehouse/read/query.ts';
import { runSetOf, type RunSet } from '../../warehouse/read/run-sets.ts';
import { visitVideos } from './visit-videos.ts';

const EXAMPLES = 5;
const LONGEST_PREVIEW_MS = 30 * SECOND;
/** Each holds a batch of videos in memory, and takes turns of the event loop from other requests. */
const previews = new PQueue({ concurrency: 2 });

type Change = Pick<RuleExample, 'asset_key' | 'rule_id' | 'reason_code'>;

const rounded = <Counts extends Record<string, number>>(counts: Counts) =>
  Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, Math.round(count)])) as Counts;

export async function previewRules(
  context: ReadContext,
  package_id: string,
  { business_rules, sample_size, ...days }: RulePreviewRequest,
): Promise<RulePreview> {
  const { db, clickhouse, clock } = context;
  const { version_id } = await requirePackage(db, package_id);
  const latest = await getLatestVersion(db, package_id);
  const rules = (await changeRules(db, latest, { business_rules })).rules.business_rules;
  const published = (version_id === null ? latest : await getVersion(db, version_id)).rules.business_rules;
  const runs = await runSetOf(context, { package_id }, resolveDayRange(clock, days, TRIED_DAYS));

  const timeout = AbortSignal.timeout(LONGEST_PREVIEW_MS);
  const signal = AbortSignal.any([timeout, callers.getStore()?.left ?? timeout]);
  try {
    // The queue is not given the signal, or it would start the next preview while this one's statement still runs.
    return await previews.add(async () => {
      const thisYear = clock.now().getUTCFullYear();
      const { gained, lost, ...counts } = await tally(clickhouse, runs, { rules, thisYear, sample_size, signal });
      const describe = await describerOf(clickhouse, runs, [rules, published], [...gained, ...lost]);
      return { ...runs.range, ...counts, gained: describe(gained, published), lost: describe(lost, rules) };
    });
  } catch (error) {
    if (!timeout.aborted || error !== timeout.reason) throw error;
    const message = `The preview took over ${LONGEST_PREVIEW_MS / SECOND} seconds. Send a smaller sample_size, or fewer patterns.`;
    throw new AppError('too_large', 'PREVIEW_TOO_SLOW', message);
  }
}

interface Trial extends Pick<RulePreviewRequest, 'sample_size'> {
  rules: BusinessRules;
  thisYear: number;
  signal: AbortSignal;
}

async function tally(clickhouse: ClickHouse, runs: RunSet, { rules, thisYear, sample_size, signal }: Trial) {
  const judge = compileForRecords(rules);
  const histograms = histogramsOf(rules, thisYear);
  const noCounts = () => ({ rejected_count: 0, would_reject_count: 0, undecided_count: 0 });
  const byRule = new Map<string, ReturnType<typeof noCounts>>(BUSINESS_RULE_IDS.map((id) => [id, noCounts()]));
  const others = noCounts();
  const countsOf = (rule_id: string) => byRule.get(rule_id) ?? others;
  const totals = {
    would_pass_count: 0,
    gained_count: 0,
    lost_count: 0,
    undecided_count: 0,
    undecided_passed_count: 0,
    undecided_kept_count: 0,
  };
  const gained: Change[] = [];
  const lost: Change[] = [];

  const recorded = await visitVideos(clickhouse, runs, {
    fields: fieldsReadBy(rules),
    sampleSize: sample_size,
    signal,
    visit(video, weight) {
      const { asset_key, has_passed } = video;
      const [rejectedBy, , rejectedFor] = video.rejection;
      for (const histogram of histograms) histogram.add(video, weight);
      if (!has_passed) countsOf(rejectedBy).rejected_count += weight;

      const verdict = judge(video);
      if (verdict.result === 'undecided') {
        countsOf(verdict.rule_id).undecided_count += weight;
        totals.undecided_count += weight;
        if (has_passed) totals.undecided_passed_count += weight;
        if (verdict.isKept) totals.undecided_kept_count += weight;
      } else if (verdict.result === 'reject') {
        countsOf(verdict.rule_id).would_reject_count += weight;
        if (!has_passed) return;
        totals.lost_count += weight;
        if (lost.length < EXAMPLES)
          lost.push({ asset_key, rule_id: verdict.rule_id, reason_code: verdict.reason_code });
      } else {
        totals.would_pass_count += weight;
        if (has_passed) return;
        totals.gained_count += weight;
        if (gained.length < EXAMPLES)
          gained.push({ asset_key, rule_id: rejectedBy || null, reason_code: rejectedFor || null });
      }
    },
  });

  return {
    ...recorded,
    ...rounded(totals),
    rules: BUSINESS_RULE_IDS.map((rule_id) => ({
      rule_id,
      enabled: rules[rule_id].enabled,
      ...rounded(countsOf(rule_id)),
    })),
    other_rejected_count: Math.round(others.rejected_count),
    distributions: histograms.map((histogram) => histogram.result()),
    gained,
    lost,
  };
}

/** Reads what shows these few videos. The result adds to each the value for which some rules reject it. */
async function describerOf(clickhouse: ClickHouse, runs: RunSet, ruleSets: BusinessRules[], changes: Change[]) {
  const keys = changes.map(({ asset_key }) => asset_key);
  // A rule that has been switched off since may have rejected the video.
  const fields = [...fieldsReadBy(...ruleSets), ...MEASURED_FIELDS];
  const videos = keys.length > 0 ? await readShownVideos(clickhouse, runs, fields, keys) : [];
  return (some: Change[], rules: BusinessRules): RuleExample[] =>
    some.flatMap((change) => {
      const video = videos.find(({ asset_key }) => asset_key === change.asset_key);
      if (!video) return [];
      const { url, title = null, thumbnail_ref, thumbnail_url } = video;
      return { ...change, url, title, thumbnail_ref, thumbnail_url, ...faultOf(change, video, rules) };
    });
}
