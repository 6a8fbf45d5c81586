import { planChanges } from '../../catalog/imports/plan-changes.ts';
import { createPackage } from '../../catalog/packages/edit-package.ts';
import { lockForEditing } from '../../catalog/packages/read-packages.ts';
import type { CatalogContext } from '../../catalog/schedules.ts';
import { existingSources } from '../../catalog/sources/read-sources.ts';
import { addSources, newSourceId, type SourceToAdd, type SourceWrite } from '../../catalog/sources/write-sources.ts';
import { idText } from '../../core/contracts/common.ts';
import type { LegacyFiles, MigrationResult, Direction, LegacySource } from '../../core/contracts/legacy.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { SOURCE_TYPES } from '../../core/vocabulary.ts';
import { chunksOf } from '../../infra/batches.ts';
import type { Transaction, Queryable } from '../../infra/postgres/database.ts';
import { sql, allOf } from '../../infra/postgres/sql.ts';
import { recordAudit } from '../../people/audit.ts';
import { readLegacyFiles, type DirectionRow, type SourceRow } from './read-files.ts';

const TALLY_OF = { query: 'queries', account: 'accounts' } as const;
const ROLL_BACK = new Error('A dry run keeps nothing');

/** Each direction arrives whole or not at all, as a draft. What an earlier call migrated is left as it is. */
export async function migrateDirections(
  context: CatalogContext,
  actor: Actor,
  files: LegacyFiles,
): Promise<MigrationResult> {
  const result: MigrationResult = {
    directions: { created: 0, existing: 0 },
    queries: { created: 0, merged: 0, existing: 0 },
    accounts: { created: 0, merged: 0, existing: 0 },
    sources: [],
  };
  for (const direction of await readLegacyFiles(files)) {
    try {
      await context.db.transaction(async (tx) => {
        await migrateDirection({ ...context, tx, actor }, direction, result);
        if (files.dry_run) throw ROLL_BACK;
      });
    } catch (error) {
      if (error === ROLL_BACK) continue;
      if (!(error instanceof AppError)) throw error;
      throw new AppError(error.kind, error.code, `${files.directions.name} line ${direction.line}: ${error.message}`);
    }
  }
  return result;
}

type Migration = CatalogContext & { tx: Transaction; actor: Actor };

async function migrateDirection(migration: Migration, direction: DirectionRow, result: MigrationResult): Promise<void> {
  const { tx, actor, schedules, clock } = migration;
  const { direction_id } = direction;
  // Two migrations at once take turns.
  await tx.query(sql`SELECT FROM legacy_switch FOR UPDATE`);
  const [known] = await tx.query<{ package_id: string }>(
    sql`SELECT package_id FROM legacy_direction WHERE direction_id = ${direction_id}`,
  );
  const package_id = known?.package_id ?? (await createPackageOf(migration, direction));
  result.directions[known ? 'existing' : 'created']++;

  const migrated = await readLegacySources(tx, direction_id);
  for (const source_type of SOURCE_TYPES) {
    const ids = new Set(
      migrated.filter((source) => source.source_type === source_type).map((source) => source.legacy_id),
    );
    const rows = direction.sources[source_type].filter((row) => !ids.has(row.legacy_id));
    const tally = result[TALLY_OF[source_type]];
    tally.existing += direction.sources[source_type].length - rows.length;
    if (rows.length === 0) continue;
    await lockForEditing(tx, package_id);
    const created = await migrateSources({ tx, schedules, now: clock.now(), package_id, source_type }, actor, rows);
    tally.created += created;
    tally.merged += rows.length - created;
  }
  for (const source of await readLegacySources(tx, direction_id)) result.sources.push(source);
}

async function createPackageOf({ tx, actor, ...context }: Migration, direction: DirectionRow): Promise<string> {
  const { direction_id, name, owner, description = `Migrated from direction ${direction_id}` } = direction;
  // It joins this transaction, so that no package exists without its row in the map.
  const db: CatalogContext['db'] = { ...context.db, transaction: (work) => work(tx) };
  // Whoever runs the migration does not own what it brings.
  const basics = { name, owner, owner_user_id: null, description };
  const { package_id } = await createPackage({ ...context, db }, actor, basics);
  await tx.query(
    sql`INSERT INTO legacy_direction (direction_id, name, package_id) VALUES (${direction_id}, ${name}, ${package_id})`,
  );
  await recordAudit(tx, { actor: actor.name, at: context.clock.now(), package_id }, [
    { action: 'migration.direction', after_value: { direction_id, name } },
  ]);
  return package_id;
}

/** Rows that an import would call duplicates share one source. Gives how many sources are new. */
async function migrateSources(write: SourceWrite, actor: Actor, rows: SourceRow[]): Promise<number> {
  const { tx, now, package_id, source_type } = write;
  const planned = await planChanges(
    rows.map(({ line, source }) => ({ row_number: line, change: { action: 'add', source } })),
    await existingSources(tx, write),
  );
  const idByLine = new Map<number | undefined, string>();
  const added: SourceToAdd[] = [];
  const mapped = rows.map(({ line, source, ...legacy }, index) => {
    const equal = planned[index]?.source_id ?? idByLine.get(planned[index]?.duplicate_of_row);
    const source_id = equal ?? newSourceId(source_type);
    idByLine.set(line, source_id);
    if (!equal) added.push({ ...source, source_id, idempotency_key: null });
    return { ...legacy, source_type, source_id };
  });
  await addSources(write, added);
  for (const chunk of chunksOf(mapped)) {
    await tx.query(sql`
      INSERT INTO legacy_source
      SELECT * FROM json_populate_recordset(NULL::legacy_source, ${JSON.stringify(chunk)}::text::json)`);
  }
  await recordAudit(
    tx,
    { actor: actor.name, at: now, package_id },
    mapped.map(({ source_id, ...legacy }) => ({ action: 'migration.source', source_id, after_value: legacy })),
  );
  return added.length;
}

export async function listDirections(db: Queryable, request: PageRequest): Promise<Page<Direction>> {
  const after = readPageToken(request.page_token, idText);
  const rows = await db.query<Direction>(sql`
    SELECT direction_id, name, package_id FROM legacy_direction
    WHERE ${allOf(after !== null && sql`direction_id > ${after}`)} ORDER BY direction_id LIMIT ${request.page_size + 1}`);
  return toPage(rows, request.page_size, (row) => row.direction_id);
}

export async function getDirection(
  db: Queryable,
  directionId: string,
): Promise<Direction & { sources: LegacySource[] }> {
  const [direction] = await db.query<Direction>(
    sql`SELECT direction_id, name, package_id FROM legacy_direction WHERE direction_id = ${directionId}`,
  );
  if (!direction) throw new AppError('not_found', 'DIRECTION_NOT_FOUND', `No direction ${directionId} was migrated.`);
  return { ...direction, sources: await readLegacySources(db, directionId) };
}

const readLegacySources = (db: Queryable, directionId: string): Promise<LegacySource[]> =>
  db.query<LegacySource>(sql`
    SELECT direction_id, source_type, legacy_id, package_id, source_id, entity
    FROM legacy_source JOIN legacy_direction USING (direction_id)
    WHERE direction_id = ${directionId} ORDER BY source_type, legacy_id`);
