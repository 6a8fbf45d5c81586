import { foundPackage } from '../../catalog/packages/require-package.ts';
import { addDays, countDays, startOfDay, type DayRange } from '../../core/business-day.ts';
import type { Clock } from '../../core/clock.ts';
import {
  WHAT_IF_DEFAULT_DAYS,
  WHAT_IF_MOST_DAYS,
  type WhatIf,
  type WhatIfQuery,
  type YieldThresholds,
} from '../../core/contracts/what-if.ts';
import { AppError } from '../../core/errors.ts';
import { completeRules, type PackageRules } from '../../core/package-rules.ts';
import type { Stores } from '../../infra/stores.ts';
import { resolveDayRange } from '../../warehouse/read/day-range.ts';
import { modelThresholds } from './model.ts';
import { readHistories } from './read-histories.ts';

const RULES = `SELECT coalesce(published.rules, draft.rules) AS published, coalesce(draft.rules, published.rules) AS draft
  FROM strategy_package p
  LEFT JOIN package_version published ON published.version_id = p.version_id
  LEFT JOIN package_version draft ON draft.package_id = p.package_id AND draft.published_at IS NULL
  WHERE p.package_id = $1 AND p.deleted_at IS NULL`;

/** Replays a package's recorded runs under its published rules, and under the tried thresholds and its draft's limit. */
export async function tryThresholds(
  context: Pick<Stores, 'db' | 'clickhouse' | 'clock'>,
  packageId: string,
  query: WhatIfQuery,
): Promise<WhatIf> {
  const now = context.clock.now();
  const range = rangeOf(query, context.clock);
  const versions = await context.db.query<Record<'published' | 'draft', PackageRules>>(RULES, [packageId]);
  const { published, draft } = foundPackage(versions, packageId);
  const question = {
    present: published,
    tried: { ...thresholdsOf(query, draft), listing_limit: completeRules(draft).listing_limit },
    listingLimit: completeRules(published).listing_limit,
    endsAt: Math.min(now.getTime(), startOfDay(addDays(range.to, 1)).getTime()),
  };
  return { ...range, ...modelThresholds(await readHistories(context, packageId, range), question) };
}

function rangeOf(query: WhatIfQuery, clock: Clock): DayRange {
  const range = resolveDayRange(clock, query, WHAT_IF_DEFAULT_DAYS);
  const days = countDays(range);
  if (days <= WHAT_IF_MOST_DAYS) return range;
  const message = `The range has ${days} days, and at most ${WHAT_IF_MOST_DAYS} can be replayed.`;
  throw new AppError('invalid', 'RANGE_TOO_LONG', message);
}

function thresholdsOf(query: WhatIfQuery, draft: YieldThresholds): YieldThresholds {
  const low = query.low_yield_threshold ?? draft.low_yield_threshold;
  const high = query.high_yield_threshold ?? draft.high_yield_threshold;
  if (low <= high) return { low_yield_threshold: low, high_yield_threshold: high };
  const message = `The low-yield threshold (${low}) is over the high-yield threshold (${high}).`;
  throw new AppError('invalid', 'INVALID_THRESHOLDS', message);
}
