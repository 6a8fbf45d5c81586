import { newId } from '../../core/ids.ts';
import type { Transaction } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { chunksOf } from '../../infra/postgres/chunks.ts';

const INSERT_AUDIT = statement('postgres', 'catalog/insert-audit');

/** What the entries of one operation share. */
export interface AuditScope {
  actor: string;
  at: Date;
  package_id: string | null;
  batch_id?: string;
  file_sha256?: string;
}

export interface AuditEntry {
  /** Such as `package.publish`. */
  action: `${string}.${string}`;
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
    await tx.query(INSERT_AUDIT, [actor, package_id, batch_id, file_sha256, at, JSON.stringify(rows)]);
  }
}
