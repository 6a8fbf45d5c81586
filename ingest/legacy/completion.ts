import type { MigrationStatus } from '../../core/contracts/legacy.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { recordAudit } from '../../people/audit.ts';
import { NOT_UNDONE } from '../../warehouse/write/fold.ts';
import type { LineRules } from '../accept-reports.ts';

const COUNT_MIGRATION = sql`
  SELECT
    (SELECT count(*) FROM legacy_direction) AS direction_count,
    (SELECT count(*) FROM legacy_source) AS source_count,
    (SELECT package_required FROM legacy_switch) AS package_required,
    count(*) FILTER (WHERE status = 'open') AS unassigned_report_count,
    count(*) FILTER (WHERE status = 'dismissed') AS dismissed_report_count
  FROM held_report
  WHERE queue = 'unassigned'`;

type Counts = Omit<MigrationStatus, 'placed_report_count' | 'unread_report_count' | 'completion_rate'>;

export const readLineRules = async (db: Queryable): Promise<LineRules> =>
  onlyRow(await db.query<LineRules>(sql`SELECT package_required FROM legacy_switch`));

export async function readMigrationStatus({ db, log, clickhouse }: Stores): Promise<MigrationStatus> {
  // In the order in which a report moves, so that one on its way is not missed.
  const unread_report_count = await log.lag('warehouse');
  const counts = onlyRow(await db.query<Counts>(COUNT_MIGRATION));
  const { placed } = onlyRow(
    await clickhouse.query<{ placed: number }>(
      `SELECT uniqExact(cityHash64(run_id, revision)) AS placed FROM report WHERE ${NOT_UNDONE}`,
    ),
  );
  const waiting = counts.unassigned_report_count;
  const completion_rate = waiting === 0 ? 1 : placed / (placed + waiting);
  return { ...counts, placed_report_count: placed, unread_report_count, completion_rate };
}

const LONGEST_WAIT_MS = 30_000;

export async function setPackageRequired(
  stores: Stores,
  actor: Actor,
  package_required: boolean,
): Promise<MigrationStatus> {
  if (package_required) await refuseUnlessComplete(stores);
  await stores.db.transaction(async (tx) => {
    const changed = await tx.query(sql`
      UPDATE legacy_switch SET package_required = ${package_required}
      WHERE package_required <> ${package_required} RETURNING 1`);
    if (changed.length === 0) return;
    await recordAudit(tx, { actor: actor.name, at: stores.clock.now(), package_id: null }, [
      {
        action: 'migration.switch',
        before_value: { package_required: !package_required },
        after_value: { package_required },
      },
    ]);
  });
  return readMigrationStatus(stores);
}

async function refuseUnlessComplete({ db, log }: Stores): Promise<void> {
  const signal = AbortSignal.timeout(LONGEST_WAIT_MS);
  await log.waitForReader('warehouse', signal).catch((error: unknown) => {
    if (!signal.aborted) throw error;
    throw new AppError(
      'conflict',
      'MIGRATION_INCOMPLETE',
      'Reports are still being read from the log. Try again later.',
    );
  });
  const { unassigned_report_count } = onlyRow(await db.query<Counts>(COUNT_MIGRATION));
  if (unassigned_report_count === 0) return;
  const message = `The migration is not at 100%: the unassigned queue holds ${unassigned_report_count}. Assign or dismiss them.`;
  throw new AppError('conflict', 'MIGRATION_INCOMPLETE', message, { unassigned_report_count });
}
