import { AppError, messageOf } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { toStorableJson } from '../../core/text.ts';
import { runAsBackground } from '../../infra/postgres/locks.ts';
import type { Stores } from '../../infra/stores.ts';
import { recordOwnAudit } from '../../people/audit.ts';

const OUTCOME_BY_CODE: Record<string, string> = {
  SQL_REFUSED: 'refused',
  SQL_BUSY: 'busy',
  EXPORT_BUSY: 'busy',
  SQL_LIMIT_EXCEEDED: 'stopped',
  SQL_CANCELLED: 'stopped',
};

/** Starts the clock of a statement. Call `succeeded` or `failed` when it has ended. */
export function beginAudit(
  { db, clock }: Pick<Stores, 'db' | 'clock'>,
  actor: Actor,
  request: object,
  action: 'sql.query' | 'sql.export' = 'sql.query',
) {
  const at = clock.now();
  async function write(outcome: object): Promise<void> {
    const record = { ...request, ...outcome, duration_ms: clock.now().getTime() - at.getTime() };
    // The engine can quote a NUL that the query computed, and Postgres refuses one.
    const after_value: unknown = JSON.parse(toStorableJson(record));
    await runAsBackground(() => db.transaction((tx) => recordOwnAudit(tx, actor, at, { action, after_value })));
  }
  return {
    started: () => write({ outcome: 'started' }),
    succeeded: (counts: object) => write({ outcome: 'succeeded', ...counts }),
    failed(error: unknown, counts: object = {}) {
      const known = error instanceof AppError ? error : undefined;
      const outcome = OUTCOME_BY_CODE[known?.code ?? ''] ?? 'failed';
      return write({ outcome, ...counts, message: messageOf(error), fault: known?.faults?.[0] });
    },
  };
}
