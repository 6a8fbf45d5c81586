import { completeRules, type PackageRules } from '../core/package-rules.ts';
import type { Queryable } from '../infra/postgres/database.ts';

export interface VersionRules {
  rules: PackageRules;
  rule_version: string;
}

/** Adds to each row the rules of its version. They outweigh the rest of a row, so each version's are read once, and shared. */
export async function withRules<Row extends { version_id: string }>(
  db: Queryable,
  rows: Row[],
): Promise<(Row & VersionRules)[]> {
  if (rows.length === 0) return [];
  const versions = await db.query<VersionRules & { version_id: string }>(
    'SELECT version_id, rules, rule_version FROM package_version WHERE version_id = ANY ($1::text[])',
    [[...new Set(rows.map(({ version_id }) => version_id))]],
  );
  const byId = new Map(
    versions.map(({ version_id, rules, rule_version }) => [version_id, { rules: completeRules(rules), rule_version }]),
  );
  return rows.flatMap((row) => {
    const version = byId.get(row.version_id);
    return version ? Object.assign(row, version) : [];
  });
}
