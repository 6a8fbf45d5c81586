import type { Source } from '../../core/contracts/sources.ts';
import { newId } from '../../core/ids.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import type { Transaction } from '../../storage/database.ts';
import { statement } from '../../storage/sql-files.ts';
import { chunksOf } from '../chunks.ts';
import { markPackageChanged } from '../packages/package-status.ts';
import { openDraft } from '../packages/versions.ts';
import type { Schedules } from '../schedules.ts';
import type { NewSource } from './new-source.ts';
import { getSources, type SourceList } from './read-sources.ts';

const TABLES = {
  query: {
    table: 'crawl_query',
    id: 'query_id',
    idPrefix: 'qry',
    insert: statement('postgres', 'catalog/insert-queries'),
  },
  account: {
    table: 'subscription_account',
    id: 'account_id',
    idPrefix: 'acc',
    insert: statement('postgres', 'catalog/insert-accounts'),
  },
} as const;

/** A change to one list, in a transaction that holds the package's lock. */
export interface SourceWrite extends SourceList {
  tx: Transaction;
  schedules: Schedules;
  now: Date;
}

export type SourceToAdd = NewSource & { source_id: string; idempotency_key: string | null };

export const newSourceId = (sourceType: SourceType): string => newId(TABLES[sourceType].idPrefix);

/** They join the package's draft, and run once that is published. */
export async function addSources(write: SourceWrite, sources: SourceToAdd[]): Promise<void> {
  if (sources.length === 0) return;
  const { tx, schedules, now, package_id, source_type } = write;
  const versionId = await openDraft(tx, package_id, now);
  for (const chunk of chunksOf(sources)) {
    await tx.query(TABLES[source_type].insert, [package_id, versionId, now, JSON.stringify(chunk)]);
    const drafts = chunk.map(({ source_id, platform, priority, schedule_period, idempotency_key }) => ({
      source_type,
      source_id,
      platform,
      priority,
      schedule_period,
      idempotency_key,
    }));
    await schedules.addDrafts(tx, package_id, drafts);
  }
  await markPackageChanged(tx, package_id, now);
}

/** Takes effect at once, without a draft. Gives the sources as they were. */
export async function deleteSources(write: SourceWrite, sourceIds: string[]): Promise<Source[]> {
  const { tx, schedules, now, package_id, source_type } = write;
  const { table, id } = TABLES[source_type];
  const deleted: Source[] = [];
  for (const chunk of chunksOf(sourceIds)) {
    const sources = await getSources(tx, write, chunk);
    const ids = sources.map((source) => source.source_id);
    await tx.query(`UPDATE ${table} SET status = 'deleted', deleted_at = $2 WHERE ${id} = ANY ($1)`, [ids, now]);
    await schedules.remove(tx, ids, now);
    deleted.push(...sources);
  }
  if (deleted.length > 0) await markPackageChanged(tx, package_id, now);
  return deleted;
}

export async function publishSources(tx: Transaction, packageId: string): Promise<void> {
  for (const { table } of Object.values(TABLES)) {
    await tx.query(`UPDATE ${table} SET status = 'published' WHERE package_id = $1 AND status = 'draft'`, [packageId]);
  }
}
