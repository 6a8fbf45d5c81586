import { isDeepStrictEqual } from 'node:util';
import { markPackagesRunning, setAttention } from '../../catalog/packages/package-status.ts';
import { attentionReasons, FAILED_TASKS_IN_A_ROW } from '../../core/attention.ts';
import type { AttentionReason } from '../../core/contracts/packages.ts';
import { rate } from '../../core/report/funnel.ts';
import type { PackageStatus } from '../../core/vocabulary.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { notify } from '../../people/notifications/inbox.ts';
import { INTAKE } from '../model.ts';
import { readState } from '../write/state.ts';
import { findCollapsed } from './intake-collapse.ts';
import { lastSevenDays, type ReadContext } from './query.ts';
import { readRunTimes, sumRollup } from './rollups.ts';

const PACKAGE_HEALTH = sql`
  SELECT
    p.package_id, p.status, p.attention_reasons, (v.rules ->> 'min_ingest_rate')::float8 AS min_ingest_rate,
    (SELECT l.leased_at FROM run_lease l
     WHERE l.attempt = 1 AND l.task_id = (
       SELECT task_id FROM task
       WHERE package_id = p.package_id AND status IN ('succeeded', 'failed') ORDER BY closed_at, task_id LIMIT 1
     )) AS first_leased_at,
    (SELECT count(*) FILTER (WHERE status = 'failed') FROM (
       SELECT status FROM task
       WHERE package_id = p.package_id AND status IN ('succeeded', 'failed') ORDER BY closed_at DESC, task_id DESC
       LIMIT ${FAILED_TASKS_IN_A_ROW}
     ) AS recent) AS recent_failures
  FROM strategy_package p
  JOIN package_version v USING (version_id)
  WHERE p.status IN ('pending', 'running', 'needs_attention')
    AND p.package_id NOT IN (SELECT package_id FROM open_history)`;

interface HealthRow {
  package_id: string;
  status: PackageStatus;
  attention_reasons: AttentionReason[];
  min_ingest_rate: number;
  first_leased_at: string | null;
  recent_failures: number;
}

/** Brings "running" and "needs attention" in line with the figures, and tells owners of a package newly in need. */
export const reviewPackages = (context: ReadContext): Promise<void> =>
  context.db.exclusive('review packages', () => review(context));

async function review(context: ReadContext): Promise<void> {
  const { db, clickhouse, clock } = context;
  const now = clock.now();
  const packages = await db.query<HealthRow>(PACKAGE_HEALTH);
  if (packages.length === 0 || (await readState(db)).rebuild) return;
  const weeks = await sumRollup(clickhouse, {
    measures: INTAKE,
    range: lastSevenDays(context),
    dimensions: ['package_id'],
  });
  const rateOf = new Map(weeks.map((week) => [week.package_id, rate(week.ingested_count, week.candidate_count)]));
  const firstRunOf = await readRunTimes(clickhouse, 'first', 'package_id');

  // A run that was never leased starts a package too.
  const started = packages.filter((row) => row.status === 'pending' && firstRunOf.has(row.package_id));
  if (started.length > 0) {
    await db.transaction((tx) =>
      markPackagesRunning(
        tx,
        started.map((row) => row.package_id),
        now,
      ),
    );
  }

  const collapsed = await findCollapsed(
    context,
    packages.flatMap(({ package_id, attention_reasons }) => {
      const firstRunAt = firstRunOf.get(package_id);
      const isFlagged = attention_reasons.includes('INTAKE_COLLAPSED');
      return firstRunAt === undefined ? [] : { package_id, firstRunAt, isFlagged };
    }),
  );
  const changes = packages.flatMap(({ package_id, first_leased_at, ...row }) => {
    const health = {
      // A run whose lease ran out leaves no report.
      firstRunAt: firstRunOf.get(package_id) ?? (first_leased_at === null ? null : Date.parse(first_leased_at)),
      ingestRate7d: rateOf.get(package_id) ?? null,
      minIngestRate: row.min_ingest_rate,
      recentFailures: row.recent_failures,
      hasCollapsed: collapsed.has(package_id),
    };
    const reasons = attentionReasons(health, now);
    return isDeepStrictEqual(reasons, row.attention_reasons) ? [] : { package_id, reasons };
  });
  if (changes.length === 0) return;
  await db.transaction(async (tx) => {
    for (const { package_id, reasons } of await setAttention(tx, changes, now)) {
      await notify(tx, { kind: 'package_needs_attention', package_id, at: now, data: { reasons } });
    }
  });
}
