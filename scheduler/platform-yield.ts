// Running totals of what each platform yields. They are in Postgres, so that a scrape needs no warehouse.
import type { RunCounts } from '../core/report/funnel.ts';
import { PLATFORMS, type Platform } from '../core/vocabulary.ts';
import type { Queryable, Transaction } from '../infra/postgres/database.ts';
import { sql } from '../infra/postgres/sql.ts';

export type RunYield = RunCounts & { platform: Platform };

export interface PlatformYield {
  platform: Platform;
  run_count: number;
  empty_run_count: number;
  candidate_count: number;
  business_pass_count: number;
  asset_write_count: number;
}

/** The caller gives each succeeded run once, and holds the schedule lock. */
export async function addYields(tx: Transaction, runs: RunYield[]): Promise<void> {
  if (runs.length === 0) return;
  await tx.query(sql`
    INSERT INTO platform_yield AS total
    SELECT platform, count(*), count(*) FILTER (WHERE candidate_count = 0), sum(candidate_count),
      coalesce(sum(business_pass_count), 0), sum(asset_write_count)
    FROM json_populate_recordset(NULL::platform_yield, ${JSON.stringify(runs)}::text::json)
    GROUP BY platform
    ON CONFLICT (platform) DO UPDATE SET
      run_count = total.run_count + excluded.run_count,
      empty_run_count = total.empty_run_count + excluded.empty_run_count,
      candidate_count = total.candidate_count + excluded.candidate_count,
      business_pass_count = total.business_pass_count + excluded.business_pass_count,
      asset_write_count = total.asset_write_count + excluded.asset_write_count`);
}

export const readYields = (db: Queryable): Promise<PlatformYield[]> =>
  db.query(sql`
    SELECT platform, coalesce(run_count, 0) AS run_count, coalesce(empty_run_count, 0) AS empty_run_count,
      coalesce(candidate_count, 0) AS candidate_count, coalesce(business_pass_count, 0) AS business_pass_count,
      coalesce(asset_write_count, 0) AS asset_write_count
    FROM unnest(${PLATFORMS}::text[]) AS platforms (platform) LEFT JOIN platform_yield USING (platform)`);
