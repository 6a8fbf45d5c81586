// The library follows the fold: the videos that folded runs fetched are queued, recomputed into a draft, and published
// together with what the feed says of them. Only the leader calls these, unless a function says otherwise.
import { randomInt } from 'node:crypto';
import { SECOND } from '../../core/clock.ts';
import { emptyTable, type QueryParameters } from '../../infra/clickhouse/clickhouse.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { WRITER_LOCKS } from '../../infra/postgres/locks.ts';
import { sql, type Sql } from '../../infra/postgres/sql.ts';
import { asLeader, forgetFolds, type FoldContext } from './fold.ts';
import { DRAFT_BLOCKS, DRAFT_VIDEOS } from './library-drafts.ts';
import { refreshMirrors } from './mirror.ts';
import { nextVersion } from './state.ts';

// Bounds a statement's memory.
const VIDEOS_IN_A_PORTION = 50_000;
// Changes are queued only between turns, so a takedown waits for at most this many portions to reach the feed.
const PORTIONS_IN_A_TURN = 10;
const MOST_LAG_MS = 30 * SECOND;
// More than a steady load leaves in the queue.
const BACKLOG = { runs: 1000, candidates: 20_000 };

interface LibraryState {
  mark: number;
  needs_sweep: boolean;
  block_changes: number;
  announced_block_changes: number;
  announced_blocks_version: number;
  accepted_version: number;
  accepted_stamp: number;
  accepted_at: string | null;
  published_version: number;
  queued_at: string | null;
  fold_mark: number;
  is_rebuilding: boolean;
  /** The version of the oldest portion in the queue. */
  first_queued: number | null;
}

export const readLibraryState = async (db: Queryable): Promise<LibraryState> =>
  onlyRow(
    await db.query<LibraryState>(sql`
      SELECT library.*, figures.mark AS fold_mark, figures.rebuild IS NOT NULL AS is_rebuilding,
        (SELECT min(version) FROM library_queue) AS first_queued
      FROM library_state AS library, warehouse_state AS figures`),
  );

/** A backlog goes first, since a video that many folds touch is then recomputed once. But not for long. Needs no lock. */
export async function hasLibraryWork({ db, clock }: FoldContext, isReaderBehind: boolean): Promise<boolean> {
  const state = await readLibraryState(db);
  if (state.announced_block_changes < state.block_changes) return true;
  if (state.published_version < state.accepted_version) return true;
  if (state.is_rebuilding) return false;
  if (state.first_queued !== null || state.needs_sweep) return true;
  const isOverdue = state.queued_at === null || clock.now().getTime() - Date.parse(state.queued_at) >= MOST_LAG_MS;
  return state.mark < state.fold_mark && (isOverdue || !(isReaderBehind || (await isFoldBehind(db))));
}

async function isFoldBehind(db: Queryable): Promise<boolean> {
  const backlog = await db.query(sql`
    SELECT FROM (SELECT candidate_count FROM fold_queue LIMIT ${BACKLOG.runs}) AS waiting
    HAVING count(*) >= ${BACKLOG.runs} OR sum(candidate_count) >= ${BACKLOG.candidates}`);
  return backlog.length > 0;
}

/** Runs a step as the leader. */
type Leading = <Result>(step: () => Promise<Result>) => Promise<Result>;

/** Keeps others from drafting the same portion meanwhile. Folds go on, but for the steps that `work` leads. */
const besideFolds = <Result>(context: FoldContext, work: (leading: Leading) => Promise<Result>) =>
  context.db.exclusive(WRITER_LOCKS.library, () => work((step) => asLeader(context, step)));

/** Does the library's next work, and says whether there may be more. It takes the locks itself. */
export function advanceLibrary(context: FoldContext, signal: AbortSignal): Promise<boolean> {
  return besideFolds(context, async (leading) => {
    await leading(() => queueChanges(context));
    for (let portions = 0; portions < PORTIONS_IN_A_TURN && !signal.aborted; portions++) {
      if (!(await recomputeNextPortion(context, leading))) return false;
    }
    return true;
  });
}

/** Brings the library up to the figures and blocks of now, however much arrives meanwhile. It takes the locks itself. */
export async function catchUpLibrary(context: FoldContext, signal: AbortSignal): Promise<void> {
  const through = await asLeader(context, async () => {
    await queueChanges(context);
    const queue = sql`SELECT max(version) AS last FROM library_queue`;
    return onlyRow(await context.db.query<{ last: number | null }>(queue)).last;
  });
  if (through === null) return;
  while (await besideFolds(context, (leading) => recomputeNextPortion(context, leading, through))) {
    signal.throwIfAborted();
  }
}

/** The same for a caller that is the leader already, and keeps folds waiting meanwhile. */
export async function settleLibrary(context: FoldContext, signal?: AbortSignal): Promise<void> {
  await queueChanges(context);
  while (await recomputeNextPortion(context, (step) => step())) signal?.throwIfAborted();
}

const WRITES = 'SELECT asset_key, started_at FROM write_fact';
const OF_FOLDS = `${WRITES} WHERE asset_key IN (
  SELECT arrayJoin(candidates.asset_key) FROM report
  WHERE run_id IN (SELECT run_id FROM fold_run WHERE version > {after: UInt64} AND version <= {through: UInt64})
)`;
const OF_PACKAGES = `${WRITES} WHERE asset_key IN (SELECT asset_key FROM fetch_fact WHERE package_id IN {packages: Array(String)})`;
const DELETED_REFS = '(SELECT ref FROM mirror_deleted_file)';
const NAMING_DELETED_FILES = `
  SELECT asset_key, first_ingested_at AS started_at FROM library_video FINAL
  WHERE asset_key IN (SELECT asset_key FROM mirror_deleted_file)
    AND (media_ref IN ${DELETED_REFS} OR thumbnail_ref IN ${DELETED_REFS})`;
const ALL_VIDEOS = `${WRITES}
  UNION ALL SELECT asset_key, first_ingested_at FROM library_video
  UNION ALL SELECT asset_key, toDateTime64(0, 3) FROM library_change`;

/** Tells the feed of changed blocks, and queues the videos of deleted files and of the folds since the last time. */
async function queueChanges(context: FoldContext): Promise<void> {
  const state = await readLibraryState(context.db);
  await publishAccepted(context, state);
  if (state.announced_block_changes < state.block_changes) {
    await refreshMirrors(context);
    await queuePortions(context.db, await noteStale(context, NAMING_DELETED_FILES, {}), false);
    const done = sql`
      UPDATE library_state
      SET announced_block_changes = ${state.block_changes}, announced_blocks_version = ${await nextVersion(context)}
      RETURNING 1`;
    const version = await writeDraft(context, DRAFT_BLOCKS, { since: state.announced_blocks_version });
    await acceptDraft(context, { version, after: state.accepted_version }, done);
  }
  // A rebuild's facts are incomplete. The library stays as it was until the sweep that follows it.
  if (state.is_rebuilding || (!state.needs_sweep && state.mark >= state.fold_mark)) return;
  const folds = { after: state.mark, through: state.fold_mark };
  const portions = await noteStale(context, state.needs_sweep ? ALL_VIDEOS : OF_FOLDS, folds);
  await context.db.transaction(async (tx) => {
    if (state.needs_sweep) await tx.query(sql`DELETE FROM library_queue`);
    await queuePortions(tx, portions, state.needs_sweep);
    await tx.query(
      sql`UPDATE library_state SET mark = ${state.fold_mark}, needs_sweep = false, queued_at = ${context.clock.now()}`,
    );
  });
}

/** Queues every video that these packages fetched. Call it before their facts are deleted. */
export async function queueVideosOfPackages(context: FoldContext, packages: string[]): Promise<void> {
  await queuePortions(context.db, await noteStale(context, OF_PACKAGES, { packages }), false);
}

/** Has every video recomputed, once no rebuild is under way. The feed hears only of those that come out different. */
export async function sweepLibrary(db: Queryable): Promise<void> {
  await db.query(sql`UPDATE library_state SET needs_sweep = true`);
}

interface Portions {
  version: number;
  count: number;
}

async function noteStale(context: FoldContext, videos: string, parameters: QueryParameters): Promise<Portions> {
  const { db, clickhouse } = context;
  const version = await nextVersion(context);
  // In the order of time, so that a portion's facts lie close together.
  await clickhouse.command(
    `INSERT INTO library_stale (version, portion, asset_key)
     SELECT {version: UInt64}, intDiv(row_number() OVER (ORDER BY max(started_at)) - 1, ${VIDEOS_IN_A_PORTION}), asset_key
     FROM (${videos})
     GROUP BY asset_key
     SETTINGS max_bytes_before_external_group_by = 100000000, max_bytes_before_external_sort = 100000000`,
    { ...parameters, version },
  );
  const { count } = onlyRow(
    await clickhouse.query<{ count: number }>(
      'SELECT uniqExact(portion) AS count FROM library_stale WHERE version = {version: UInt64}',
      { version },
    ),
  );
  await db.confirmLock?.(WRITER_LOCKS.fold);
  return { version, count };
}

const queuePortions = (db: Queryable, { version, count }: Portions, isSweep: boolean) =>
  db.query(sql`
    INSERT INTO library_queue (version, portion, is_sweep)
    SELECT ${version}::bigint, generate_series(0, ${count}::int - 1), ${isSweep}::boolean`);

/**
 * Says whether there was one. A fold may change a video while it is being drafted, and then has it queued again. Whatever
 * else could spoil the draft takes the portion off the queue, asks for a sweep, or accepts another draft first.
 */
async function recomputeNextPortion(context: FoldContext, leading: Leading, through = Number.MAX_SAFE_INTEGER) {
  const state = await readLibraryState(context.db);
  if (state.is_rebuilding) return false;
  // Either is left from a crash or a rebuild, and comes before any portion.
  if (state.needs_sweep || state.published_version < state.accepted_version) {
    await leading(() => queueChanges(context));
    return true;
  }
  const [next] = await context.db.query<{ queued: number; portion: number; is_sweep: boolean }>(sql`
    SELECT version AS queued, portion, is_sweep FROM library_queue
    WHERE version <= ${through}
    ORDER BY version, portion
    LIMIT 1`);
  if (!next) return false;
  const version = await writeDraft(context, DRAFT_VIDEOS, next);
  const done = sql`
    DELETE FROM library_queue WHERE version = ${next.queued} AND portion = ${next.portion}
      AND (SELECT rebuild IS NULL FROM warehouse_state) AND (SELECT NOT needs_sweep FROM library_state)
    RETURNING 1`;
  await leading(() => acceptDraft(context, { version, after: state.accepted_version }, done));
  return true;
}

/** Gives the draft's version. A draft that is not accepted is never read, however late it lands. */
async function writeDraft(context: FoldContext, statement: string, parameters: QueryParameters): Promise<number> {
  const version = await nextVersion(context);
  await context.clickhouse.command(statement, { ...parameters, version });
  return version;
}

/**
 * Accepts a draft in one transaction with `done`, unless that returns no row, or another draft came after the one that
 * this was compared with. An accepted draft gets published, by this leader or the next, before any other is made.
 */
async function acceptDraft(context: FoldContext, { version, after }: { version: number; after: number }, done: Sql) {
  const { db, clock } = context;
  await db.confirmLock?.(WRITER_LOCKS.fold);
  await db.transaction(async (tx) => {
    const isLatest = await tx.query(sql`SELECT FROM library_state WHERE accepted_version = ${after} FOR UPDATE`);
    if (isLatest.length === 0 || (await tx.query(done)).length === 0) return;
    await tx.query(sql`
      UPDATE library_state
      SET accepted_version = ${version}, accepted_stamp = ${randomInt(2 ** 32)}, accepted_at = ${clock.now()}`);
  });
  await publishAccepted(context, await readLibraryState(db));
}

const DRAFT = 'library_draft WHERE version = {version: UInt64}';

/** Safe to repeat, also late: it writes the same rows each time. */
async function publishAccepted({ db, clickhouse }: FoldContext, state: LibraryState): Promise<void> {
  const { accepted_version: version, accepted_stamp: stamp, accepted_at, published_version } = state;
  if (accepted_at === null || published_version >= version) return;
  await clickhouse.command(`INSERT INTO library_video SELECT * EXCEPT change FROM ${DRAFT}`, { version });
  await clickhouse.command(
    `INSERT INTO library_change (version, asset_key, change, stamp, changed_at)
     SELECT version, asset_key, change, {stamp: UInt32}, fromUnixTimestamp64Milli({at: Int64}) FROM ${DRAFT} AND change != ''`,
    { version, stamp, at: Date.parse(accepted_at) },
  );
  await db.query(sql`UPDATE library_state SET published_version = greatest(published_version, ${version}::bigint)`);
  await clickhouse.command('ALTER TABLE library_draft DROP PARTITION {version: UInt64}', { version });
}

/** Drops the notes of folds that the library has followed, the portions that are done, and drafts that a crash left. */
export async function forgetFinishedWork(context: FoldContext): Promise<void> {
  const { db, clickhouse } = context;
  await queueChanges(context);
  const { mark, first_queued, published_version } = await readLibraryState(db);
  await forgetFolds(context, mark);
  const drop = (table: string, through: number) =>
    clickhouse.command(`ALTER TABLE ${table} DELETE WHERE version <= {through: UInt64}`, { through });
  await drop('library_stale', first_queued === null ? published_version : first_queued - 1);
  await drop('library_draft', published_version);
}

/** For a warehouse that has lost writes. The feed starts again, so no follower goes on from a cursor past a gap. */
export async function emptyLibrary({ db, clickhouse }: Pick<FoldContext, 'db' | 'clickhouse'>): Promise<void> {
  await sweepLibrary(db);
  for (const table of ['library_draft', 'library_change', 'library_video']) await emptyTable(clickhouse, table);
}
