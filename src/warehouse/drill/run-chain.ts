import { toBusinessTime } from '../../core/business-day.ts';
import type { RunChain } from '../../core/contracts/runs.ts';
import type { Queryable } from '../../storage/database.ts';
import type { RunRow } from './walk-runs.ts';

export const optionalTime = (ms: number | null): string | null => (ms === null ? null : toBusinessTime(ms));

/** Looks up the names behind these runs' ids, and returns what gives each run its chain. */
export async function chainsOf(db: Queryable, runs: RunRow[]): Promise<(run: RunRow) => RunChain> {
  const lookUp = async <Value>(sql: string, column: 'package_id' | 'version_id' | 'source_id') => {
    const rows = await db.query<{ id: string; value: Value }>(`${sql} WHERE ${column} = ANY($1::text[])`, [
      [...new Set(runs.map((run) => run[column]))],
    ]);
    return new Map(rows.map(({ id, value }) => [id, value]));
  };
  const [names, versions, labels] = await Promise.all([
    lookUp<string>('SELECT package_id AS id, name AS value FROM strategy_package', 'package_id'),
    lookUp<number>('SELECT version_id AS id, version_number AS value FROM package_version', 'version_id'),
    lookUp<string>('SELECT source_id AS id, label AS value FROM source', 'source_id'),
  ]);
  return (run) => ({
    package_id: run.package_id,
    package_name: names.get(run.package_id) ?? run.package_id,
    version_id: run.version_id || null,
    version_number: versions.get(run.version_id) ?? null,
    source_type: run.source_type,
    source_id: run.source_id,
    source_label: labels.get(run.source_id) ?? run.source_id,
    platform: run.platform,
    task_id: run.task_id || null,
    run_id: run.run_id,
    business_day: run.business_day,
    started_at: toBusinessTime(run.started_ms),
  });
}
