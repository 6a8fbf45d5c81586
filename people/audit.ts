import { spanOf } from '../core/calendar.ts';
import type { AuditQuery, AuditRecord } from '../core/contracts/audit.ts';
import { idText } from '../core/contracts/common.ts';
import { readPageToken, toPage, type Page } from '../core/contracts/page-token.ts';
import { newId } from '../core/ids.ts';
import { chunksOf } from '../infra/batches.ts';
import { anyCasePattern, type Queryable, type Transaction } from '../infra/postgres/database.ts';
import { allOf, sql, type Sql } from '../infra/postgres/sql.ts';

/** What the entries of one operation share. */
export interface AuditScope {
  actor: string;
  at: Date;
  package_id: string | null;
  batch_id?: string;
  file_sha256?: string;
}

export interface AuditEntry {
  /** Made earlier, for a record that is to be listed before others that are written first. */
  audit_id?: string;
  /** Such as `package.publish`. */
  action: `${string}.${string}`;
  /** In place of the scope's, for an operation on many packages. */
  package_id?: string;
  source_id?: string;
  row_number?: number;
  idempotency_key?: string;
  before_value?: unknown;
  after_value?: unknown;
}

/** Takes the change's own transaction, so that neither can be stored without the other. */
export async function recordAudit(tx: Transaction, scope: AuditScope, entries: AuditEntry[]): Promise<void> {
  const { actor, package_id, batch_id = null, file_sha256 = null, at } = scope;
  for (const chunk of chunksOf(entries)) {
    const rows = chunk.map((entry) => ({ audit_id: newId('aud'), ...entry }));
    await tx.query(sql`
      INSERT INTO operation_audit (audit_id, action, actor, package_id, source_id, batch_id, file_sha256, row_number,
        idempotency_key, before_value, after_value, created_at)
      SELECT audit_id, action, ${actor}, coalesce(package_id, ${package_id}), source_id, ${batch_id}, ${file_sha256}, row_number,
        idempotency_key, before_value, after_value, ${at}
      FROM jsonb_to_recordset(${JSON.stringify(rows)}::text::jsonb) AS entry (audit_id text, action text,
        package_id text, source_id text, row_number int, idempotency_key text, before_value jsonb, after_value jsonb)
    `);
  }
}

/** For one thing that somebody did outside any package. */
export const recordOwnAudit = (tx: Transaction, actor: { name: string }, at: Date, entry: AuditEntry): Promise<void> =>
  recordAudit(tx, { actor: actor.name, at, package_id: null }, [entry]);

type Row = Omit<AuditRecord, 'names'>;

const idsIn = ({ before_value, after_value }: Row): string[] =>
  [before_value, after_value]
    .flatMap((value) => Object.entries(value ?? {}))
    .flatMap(([field, id]) => (/(package|source|user)_id$/.test(field) && typeof id === 'string' ? [id] : []));

async function withNames(db: Queryable, rows: Row[]): Promise<AuditRecord[]> {
  const ids = [...new Set(rows.flatMap(idsIn))];
  // Deleted packages and sources are named too.
  const found = await db.query<{ id: string; name: string }>(sql`
    SELECT package_id AS id, name FROM strategy_package WHERE package_id = ANY(${ids}::text[])
    UNION ALL
    SELECT source_id, label FROM source WHERE source_id = ANY(${ids}::text[])
    UNION ALL
    SELECT user_id COLLATE "C", username FROM app_user WHERE user_id = ANY(${ids}::text[])
  `);
  const named = new Map(found.map(({ id, name }) => [id, [[id, name] as const]]));
  return rows.map((row) => ({ ...row, names: Object.fromEntries(idsIn(row).flatMap((id) => named.get(id) ?? [])) }));
}

/** The values are searched as JSON text, so the keyword is escaped as JSON for them. */
const hasKeyword = (keyword: string): Sql => sql`
  concat_ws(E'\\n', a.action, a.actor, p.name, s.label, a.package_id, a.source_id, a.batch_id, a.file_sha256,
    a.idempotency_key) ~ ${anyCasePattern(keyword)}
  OR concat(a.before_value, a.after_value) ~ ${anyCasePattern(JSON.stringify(keyword).slice(1, -1))}
`;

/** Newest first. */
export async function searchAudit(db: Queryable, query: AuditQuery): Promise<Page<AuditRecord>> {
  const { actor, action, package_id, source_id, batch_id, from, to, keyword, page_size, page_token } = query;
  const [start, end] = spanOf({ from, to });
  const after = readPageToken(page_token, idText);
  // A form sends an unused filter as empty text.
  const filter = allOf(
    after && sql`a.audit_id < ${after}`,
    actor && sql`lower(a.actor) = lower(${actor})`,
    action && sql`a.action = ${action} OR starts_with(a.action, ${action}::text || '.')`,
    package_id && sql`a.package_id = ${package_id}`,
    source_id && sql`a.source_id = ${source_id}`,
    batch_id && sql`a.batch_id = ${batch_id}`,
    start && sql`a.created_at >= ${start}`,
    end && sql`a.created_at < ${end}`,
    keyword && hasKeyword(keyword),
  );
  const rows = await db.query<Row>(sql`
    SELECT a.*, p.name AS package_name, p.is_sample IS TRUE AS is_sample,
      p.deleted_at IS NOT NULL AS is_package_deleted, s.label AS source_label, s.source_type,
      s.deleted_at IS NOT NULL AS is_source_deleted
    FROM operation_audit a
    LEFT JOIN strategy_package p USING (package_id)
    LEFT JOIN source s ON s.source_id = a.source_id
    WHERE ${filter}
    ORDER BY a.audit_id DESC
    LIMIT ${page_size + 1}
  `);
  return toPage(await withNames(db, rows), page_size, (record) => record.audit_id);
}
