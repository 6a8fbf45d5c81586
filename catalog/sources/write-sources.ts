import { MAX_SOURCE_CHARACTERS, type SourceFields } from '../../core/contracts/source-drafts.ts';
import { newId } from '../../core/ids.ts';
import type { ReportHead } from '../../core/report/run-report.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import { chunksOf } from '../../infra/batches.ts';
import type { Transaction } from '../../infra/postgres/database.ts';
import { raw, sql, type Sql } from '../../infra/postgres/sql.ts';
import type { NewSource, SourceSettings } from '../fields.ts';
import { markDraftChanged } from '../packages/package-status.ts';
import { openDraft } from '../packages/versions.ts';
import type { InheritedControls, Schedules } from '../schedules.ts';
import { SOURCE_TABLES, type SourceList } from './read-sources.ts';

const SHARED_FIELDS = ['source_key', 'platform', 'category_l1', 'category_l2', 'category_l3'];

/** The text columns that an edit may change. */
const FIELDS: Record<SourceType, string[]> = {
  query: ['query_text', 'origin', ...SHARED_FIELDS],
  account: ['account_url', 'account_name', ...SHARED_FIELDS],
};

const listOf = (columns: string[], write = (column: string) => column): Sql => raw(columns.map(write).join(', '));

/** Sources as a table named `given`, with their ids and these text columns. */
const given = (sources: object[], columns: string[]): Sql => sql`
  jsonb_to_recordset(${JSON.stringify(sources)}::text::jsonb)
    AS given (source_id text, ${listOf(columns, (column) => `${column} text`)})
`;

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

/** Adds sources to the package's draft. They run once it is published. */
export async function addSources(write: SourceWrite, sources: SourceToAdd[]): Promise<void> {
  if (sources.length === 0) return;
  const { tx, schedules, now, package_id, source_type } = write;
  const { table, id } = SOURCE_TABLES[source_type];
  const columns = [...FIELDS[source_type], 'copied_from_source_id', 'replaces_source_id'];
  const versionId = await openDraft(tx, package_id, now);
  for (const chunk of chunksOf(sources)) {
    await tx.query(sql`
      INSERT INTO ${table} (${id}, package_id, version_id, status, created_at, ${listOf(columns)})
      SELECT source_id, ${package_id}, ${versionId}, 'draft', ${now}, ${listOf(columns)}
      FROM ${given(chunk, columns)}
    `);
    const drafts = chunk.map((source) => ({
      source_type,
      source_id: source.source_id,
      platform: source.platform,
      priority: source.priority,
      schedule_period: source.schedule_period,
      idempotency_key: source.idempotency_key,
      starts_paused: source.starts_paused,
      is_period_locked: source.is_period_locked,
    }));
    await schedules.addDrafts(tx, package_id, drafts);
  }
  await markDraftChanged(tx, package_id, now);
}

/** The caller removes their schedules. */
export async function markDeleted(tx: Transaction, sourceType: SourceType, ids: string[], now: Date): Promise<void> {
  const { table, id } = SOURCE_TABLES[sourceType];
  await tx.query(sql`
    UPDATE ${table} SET status = 'deleted', deleted_at = ${now},
      draft_changes = NULL, draft_source_key = NULL, draft_removal = false
    WHERE ${id} = ANY (${ids})
  `);
}

/** Overwrites sources in place, and drops their pending edits. */
export async function updateSources(tx: Transaction, sourceType: SourceType, updates: SourceUpdate[]): Promise<void> {
  const { table, id } = SOURCE_TABLES[sourceType];
  const assignments = listOf(FIELDS[sourceType], (column) => `${column} = given.${column}`);
  for (const chunk of chunksOf(updates)) {
    await tx.query(sql`
      UPDATE ${table} SET ${assignments}, draft_changes = NULL, draft_source_key = NULL
      FROM ${given(chunk, FIELDS[sourceType])}
      WHERE ${id} = given.source_id
    `);
  }
}

export async function stageChanges(tx: Transaction, sourceType: SourceType, changes: PendingChange[]): Promise<void> {
  const { table, id } = SOURCE_TABLES[sourceType];
  for (const chunk of chunksOf(changes)) {
    await tx.query(sql`
      UPDATE ${table} SET draft_changes = given.draft_changes, draft_source_key = given.draft_source_key,
        draft_removal = given.draft_removal IS TRUE
      FROM jsonb_to_recordset(${JSON.stringify(chunk)}::text::jsonb)
        AS given (source_id text, draft_changes jsonb, draft_source_key text, draft_removal boolean)
      WHERE ${id} = given.source_id
    `);
  }
}

export async function publishSources(tx: Transaction, sourceType: SourceType, ids: string[]): Promise<void> {
  const { table, id } = SOURCE_TABLES[sourceType];
  await tx.query(sql`UPDATE ${table} SET status = 'published' WHERE ${id} = ANY (${ids})`);
}

/** On one line, and no longer than an operator could enter it. */
function tidyName(name: string): string {
  const line = name.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  const { name: most } = MAX_SOURCE_CHARACTERS;
  return [...line.slice(0, 2 * most)].slice(0, most).join('').trimEnd();
}

/** Shows accounts under the names in their newest reports. It touches no draft and no version, and locks no package. */
export async function followAccountNames(tx: Transaction, reports: ReportHead[]): Promise<void> {
  const names = reports.flatMap(
    ({ source_type, status, account_name, source_id, package_id, run_id, revision, started_at }) => {
      const name = source_type === 'account' && status !== 'voided' && tidyName(account_name ?? '');
      return name ? [{ source_id, package_id, name, run_id, revision, started_at: new Date(started_at) }] : [];
    },
  );
  if (names.length === 0) return;
  // Of two runs the one that started later wins, and within a run the higher revision.
  await tx.query(sql`
    INSERT INTO reported_account_name AS kept (account_id, name, entered_name, started_at, run_id, revision)
    SELECT DISTINCT ON (account_id) account_id, name, account.account_name, started_at, run_id, revision
    FROM (
      SELECT DISTINCT ON (source_id, run_id) *
      FROM json_to_recordset(${JSON.stringify(names)}::text::json)
        AS given (source_id text, package_id text, name text, started_at timestamptz, run_id text, revision bigint)
      ORDER BY source_id, run_id, revision DESC
    ) given
    -- The LIMIT keeps this a look-up by key, whatever the planner believes of the table's size.
    CROSS JOIN LATERAL (
      SELECT account_id, account_name FROM subscription_account
      WHERE account_id = given.source_id AND package_id = given.package_id AND status = 'published'
      LIMIT 1
    ) account
    ORDER BY account_id, started_at DESC, run_id COLLATE "C" DESC
    ON CONFLICT (account_id) DO UPDATE SET
      name = excluded.name, entered_name = excluded.entered_name, run_id = excluded.run_id,
      revision = excluded.revision, started_at = greatest(excluded.started_at, kept.started_at)
    WHERE CASE
      WHEN excluded.run_id = kept.run_id THEN excluded.revision > kept.revision
      ELSE (excluded.started_at, excluded.run_id) > (kept.started_at, kept.run_id)
    END
  `);
}
