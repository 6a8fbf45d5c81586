import { AppError, messageOf } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { toStorableText } from '../../core/text.ts';
import { runAsBackground } from '../../infra/postgres/locks.ts';
import type { Stores } from '../../infra/stores.ts';
import { recordAudit } from '../../people/audit.ts';

const OUTCOME_BY_CODE: Record<string, string> = {
  SQL_REFUSED: 'refused',
  SQL_BUSY: 'busy',
  EXPORT_BUSY: 'busy',
  SQL_LIMIT_EXCEEDED: 'stopped',
  SQL_CANCELLED: 'stopped',
};

// The engine can quote a NUL that the query computed, and Postgres refuses one.
const storable = (_: string, value: unknown) => (typeof value === 'string' ? toStorableText(value) : value);

/** Starts the clock of a statement. Call one of the answer's functions when it has ended. */
export function beginAudit(
  { db, clock }: Pick<Stores, 'db' | 'clock'>,
  actor: Actor,
  request: object,
  action: 'sql.query' | 'sql.export' = 'sql.query',
) {
  const at = clock.now();
  async function write(outcome: object): Promise<void> {
    const record = { ...request, ...outcome, duration_ms: clock.now().getTime() - at.getTime() };
    const after_value: unknown = JSON.parse(JSON.stringify(record, storable));
    const scope = { actor: actor.name, at, package_id: null };
    await runAsBackground(() => db.transaction((tx) => recordAudit(tx, scope, [{ action, after_value }])));
  }
  return {
    succeeded: (counts: object) => write({ outcome: 'succeeded', ...counts }),
    failed(error: unknown, counts: object = {}) {
      const known = error instanceof AppError ? error : undefined;
      const outcome = OUTCOME_BY_CODE[known?.code ?? ''] ?? 'failed';
      return write({ outcome, ...counts, message: messageOf(error), fault: known?.faults?.[0] });
    },
  };
}
