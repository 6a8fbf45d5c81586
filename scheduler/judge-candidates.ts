import { blockStatesOf } from '../catalog/blocks/read-blocks.ts';
import { compileRules } from '../core/business-rules/judge.ts';
import { toBusinessTime } from '../core/calendar.ts';
import type { CandidateToJudge, JudgeRequest, Verdict } from '../core/contracts/verdicts.ts';
import { AppError } from '../core/errors.ts';
import { assetKeyOf } from '../core/platforms/index.ts';
import type { Step } from '../core/report/run-report.ts';
import { callers } from '../infra/postgres/locks.ts';
import { sql } from '../infra/postgres/sql.ts';
import type { Stores } from '../infra/stores.ts';
import { takeTurns } from '../infra/turns.ts';
import { withRules } from './attempt-store.ts';

/** In the order given, by the rules that the run was leased with. Each candidate is judged alone, and nothing is stored. */
export async function judgeCandidates(
  { db, clock }: Pick<Stores, 'db' | 'clock'>,
  { run_id, candidates }: JudgeRequest,
): Promise<Verdict[]> {
  const leases = await db.query<{ version_id: string }>(sql`SELECT version_id FROM run_lease WHERE run_id = ${run_id}`);
  const [version] = await withRules(db, leases);
  if (!version) throw new AppError('not_found', 'RUN_NOT_FOUND', `Run ${run_id} was never leased.`);

  const videos = candidates.map(({ url, author_id }) => ({ asset_key: assetKeyOf(url), author_id }));
  const blocks = await blockStatesOf(db, videos);
  const rules = compileRules(version.rules.business_rules);
  const { rule_version } = version;
  const processed_at = toBusinessTime(clock.now());

  function stepsOf(candidate: CandidateToJudge, index: number): Step[] {
    const canonicalized = { stage: 'canonicalized', processed_at } as const;
    if (!videos[index]?.asset_key) return [{ ...canonicalized, result: 'reject', reason_code: 'NO_CONTENT_URL' }];
    if (blocks[index]?.is_blocked) return [{ ...canonicalized, result: 'reject', reason_code: 'BLOCKED' }];
    const results = candidate.is_complete ? rules.decide(candidate) : rules.screen(candidate);
    if (!results) return [];
    const wouldPass = results.every(({ result }) => result === 'pass');
    if (wouldPass && blocks[index]?.needs_author && !candidate.is_complete) return [];
    return [
      { ...canonicalized, result: 'pass' },
      ...results.map((result): Step => ({ stage: 'business_passed', ...result, rule_version, processed_at })),
    ];
  }

  const verdicts: Verdict[] = [];
  const giveWay = takeTurns(callers.getStore()?.left);
  for (const [index, candidate] of candidates.entries()) {
    const steps = stepsOf(candidate, index);
    verdicts.push({ url: candidate.url, result: steps.at(-1)?.result ?? 'needs_details', steps });
    // Matching is synchronous, and patterns over long descriptions can take a long time.
    await giveWay();
  }
  return verdicts;
}
