import type { SourceFields } from '../../core/contracts/source-drafts.ts';
import type { Source } from '../../core/contracts/sources.ts';
import { newId } from '../../core/ids.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import type { Transaction } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { chunksOf } from '../../infra/postgres/chunks.ts';
import { markDraftChanged } from '../packages/package-status.ts';
import { openDraft } from '../packages/versions.ts';
import type { InheritedControls, Schedules } from '../schedules.ts';
import type { NewSource, SourceSettings } from './new-source.ts';
import { getSources, type SourceList } from './read-sources.ts';

const SOURCE_TABLES = {
  query: {
    table: 'crawl_query',
    id: 'query_id',
    idPrefix: 'qry',
    insert: statement('postgres', 'catalog/insert-queries'),
    update: statement('postgres', 'catalog/update-queries'),
  },
  account: {
    table: 'subscription_account',
    id: 'account_id',
    idPrefix: 'acc',
    insert: statement('postgres', 'catalog/insert-accounts'),
    update: statement('postgres', 'catalog/update-accounts'),
  },
} as const;

const NOTHING_PENDING = 'draft_changes = NULL, draft_source_key = NULL, draft_removal = false';

/** A change to one package, in a transaction that holds its lock. */
export interface PackageWrite {
  package_id: string;
  tx: Transaction;
  schedules: Schedules;
  now: Date;
}

export type SourceWrite = PackageWrite & SourceList;

export type SourceToAdd = (NewSource | (SourceUpdate & SourceSettings)) &
  InheritedControls & {
    source_id: string;
    idempotency_key: string | null;
    copied_from_source_id?: string;
    replaces_source_id?: string;
  };

/** What the next publish does to a published source. With the id alone, nothing. */
export interface PendingChange {
  source_id: string;
  draft_changes?: Partial<SourceFields>;
  draft_source_key?: string;
  draft_removal?: true;
}

export type SourceUpdate = SourceFields & { source_id: string; source_key: string };

export const newSourceId = (sourceType: SourceType): string => newId(SOURCE_TABLES[sourceType].idPrefix);

/** They join the package's draft, and run once that is published. */
export async function addSources(write: SourceWrite, sources: SourceToAdd[]): Promise<void> {
  if (sources.length === 0) return;
  const { tx, schedules, now, package_id, source_type } = write;
  const versionId = await openDraft(tx, package_id, now);
  for (const chunk of chunksOf(sources)) {
    await tx.query(SOURCE_TABLES[source_type].insert, [package_id, versionId, now, JSON.stringify(chunk)]);
    const drafts = chunk.map((source) => {
      const { source_id, platform, priority, schedule_period, idempotency_key, starts_paused, is_period_locked } =
        source;
      return {
        source_type,
        source_id,
        platform,
        priority,
        schedule_period,
        idempotency_key,
        starts_paused,
        is_period_locked,
      };
    });
    await schedules.addDrafts(tx, package_id, drafts);
  }
  await markDraftChanged(tx, package_id, now);
}

/** Takes effect at once, without a draft. Gives the sources as they were. */
export async function deleteSources(write: SourceWrite, sourceIds: string[]): Promise<Source[]> {
  const { tx, schedules, now, package_id, source_type } = write;
  const { table, id } = SOURCE_TABLES[source_type];
  const deleted: Source[] = [];
  for (const chunk of chunksOf(sourceIds)) {
    const sources = await getSources(tx, write, chunk);
    const ids = sources.map((source) => source.source_id);
    await tx.query(
      `UPDATE ${table} SET status = 'deleted', deleted_at = $2, ${NOTHING_PENDING} WHERE ${id} = ANY ($1)`,
      [ids, now],
    );
    await schedules.remove(tx, ids, now);
    deleted.push(...sources);
  }
  if (deleted.length > 0) await markDraftChanged(tx, package_id, now);
  return deleted;
}

/** Overwrites sources in place, and drops their pending edits. */
export async function updateSources(tx: Transaction, sourceType: SourceType, updates: SourceUpdate[]): Promise<void> {
  for (const chunk of chunksOf(updates)) await tx.query(SOURCE_TABLES[sourceType].update, [JSON.stringify(chunk)]);
}

export async function stageChanges(tx: Transaction, sourceType: SourceType, changes: PendingChange[]): Promise<void> {
  const { table, id } = SOURCE_TABLES[sourceType];
  for (const chunk of chunksOf(changes)) {
    await tx.query(
      `UPDATE ${table} SET draft_changes = given.draft_changes, draft_source_key = given.draft_source_key,
         draft_removal = given.draft_removal IS TRUE
       FROM jsonb_to_recordset($1::text::jsonb)
         AS given (source_id text, draft_changes jsonb, draft_source_key text, draft_removal boolean)
       WHERE ${id} = given.source_id`,
      [JSON.stringify(chunk)],
    );
  }
}

export async function publishSources(tx: Transaction, packageId: string): Promise<void> {
  for (const { table } of Object.values(SOURCE_TABLES)) {
    await tx.query(`UPDATE ${table} SET status = 'published' WHERE package_id = $1 AND status = 'draft'`, [packageId]);
  }
}
