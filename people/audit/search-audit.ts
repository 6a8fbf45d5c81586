import type { AuditQuery, AuditRecord } from '../../core/contracts/audit.ts';
import { idText } from '../../core/contracts/common.ts';
import { spanOf } from '../../core/day-span.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import { anyCasePattern } from '../../infra/postgres/any-case.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';

const SEARCH_AUDIT = statement('postgres', 'catalog/search-audit');
const FIND_NAMES = statement('postgres', 'catalog/find-names');

type Row = Omit<AuditRecord, 'names'>;

const idsIn = ({ before_value, after_value }: Row): string[] =>
  [before_value, after_value]
    .flatMap((value) => Object.entries(value ?? {}))
    .flatMap(([field, id]) => (/(package|source|user)_id$/.test(field) && typeof id === 'string' ? [id] : []));

async function withNames(db: Queryable, rows: Row[]): Promise<AuditRecord[]> {
  const found = await db.query<{ id: string; name: string }>(FIND_NAMES, [[...new Set(rows.flatMap(idsIn))]]);
  const named = new Map(found.map(({ id, name }) => [id, [[id, name] as const]]));
  return rows.map((row) => ({ ...row, names: Object.fromEntries(idsIn(row).flatMap((id) => named.get(id) ?? [])) }));
}

export async function searchAudit(db: Queryable, query: AuditQuery): Promise<Page<AuditRecord>> {
  const { actor, action, package_id, source_id, batch_id, from, to, keyword, page_size, page_token } = query;
  const filters = [
    actor,
    action,
    package_id,
    source_id,
    batch_id,
    ...spanOf({ from, to }),
    keyword && anyCasePattern(keyword),
    keyword && anyCasePattern(JSON.stringify(keyword).slice(1, -1)),
  ];
  const rows = await db.query<Row>(SEARCH_AUDIT, [
    readPageToken(page_token, idText),
    // A form sends an unused filter as empty text.
    ...filters.map((value) => value || null),
    page_size + 1,
  ]);
  return toPage(await withNames(db, rows), page_size, (record) => record.audit_id);
}
