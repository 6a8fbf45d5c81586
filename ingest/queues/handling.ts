import { recordAudit } from '../../people/audit/record-audit.ts';
import type { HeldSelection, HeldStatus, Queue, QueueResult, SkipReason } from '../../core/contracts/queues.ts';
import { groupBy } from '../../core/group-by.ts';
import type { SourceOwnership } from '../../core/report/report-checks.ts';
import type { Actor } from '../../core/roles.ts';
import type { Transaction } from '../../infra/postgres/database.ts';
import { numbersOf, type Item } from './select-items.ts';

export type QueueRequest = HeldSelection & { queue: Queue; reason?: string | undefined };

export interface Handling {
  action: 'assign' | 'unassign' | 'retry' | 'dismiss' | 'reopen';
  actor: Actor;
  queue: Queue;
  reason: string | undefined;
}

export const SKIPS_BY_STATUS: Record<HeldStatus, SkipReason> = {
  open: 'ALREADY_OPEN',
  resolved: 'ALREADY_RESOLVED',
  dismissed: 'ALREADY_DISMISSED',
  undone: 'BATCH_UNDONE',
};

const MOST_SKIPPED_IDS = 100;

/** A selection on its way through an action: what is still to be handled, and why the rest was skipped. */
export class Tally {
  readonly #left: Set<Item>;
  readonly #skipped = new Map<string, NonNullable<QueueResult['skipped_for']>[number]>();
  readonly #selected: number;

  constructor(items: Item[]) {
    this.#left = new Set(items);
    this.#selected = items.length;
  }

  get items(): Item[] {
    return [...this.#left];
  }

  skip(reasonOf: (item: Item) => string | false | undefined, among = this.items): void {
    for (const item of among) {
      const reason_code = reasonOf(item);
      if (!reason_code) continue;
      const group = this.#skipped.get(reason_code) ?? { reason_code, count: 0, held_ids: [] };
      if (group.count++ < MOST_SKIPPED_IDS) group.held_ids.push(String(item.held_number));
      this.#skipped.set(reason_code, group);
      this.#left.delete(item);
    }
  }

  /** The reader may have resolved some since they were selected. */
  confirm(items: Item[], handledNumbers: number[]): void {
    const handled = new Set(handledNumbers);
    this.skip((item) => !handled.has(item.held_number) && SKIPS_BY_STATUS.resolved, items);
  }

  result(): QueueResult {
    const handled = this.#left.size;
    const skipped = this.#selected - handled;
    return { handled, skipped, ...(skipped > 0 && { skipped_for: [...this.#skipped.values()] }) };
  }
}

/**
 * Notes the action on the items and in the audit log, and gives the numbers of those that it still applied to.
 * A record names `source` or else the source that its report claims, if there is such a one.
 */
export async function recordHandling(
  tx: Transaction,
  at: Date,
  { action, actor, queue, reason }: Handling,
  items: Item[],
  source?: Pick<SourceOwnership, 'source_id'>,
): Promise<number[]> {
  // An item that is unassigned keeps its status until its report has stopped counting.
  const status = action === 'unassign' ? null : action === 'dismiss' ? 'dismissed' : 'open';
  const changed = await tx.query<{ held_id: string; source_id: string | null; package_id: string | null }>(
    `WITH changed AS (
       UPDATE held_report SET status = coalesce($2, status), handled_by = $3, handled_at = $4, note = $5
       WHERE held_number = ANY($1::bigint[]) AND ($2::text IS NULL OR status IN ('open', 'dismissed'))
       RETURNING held_number, run_id, revision, reason_code, source_id
     )
     SELECT held_number::text AS held_id, run_id, revision, reason_code, source.source_id, source.package_id
     FROM changed LEFT JOIN source ON source.source_id = coalesce($6, changed.source_id)
     ORDER BY held_number`,
    [numbersOf(items), status, actor.name, at, reason ?? null, source?.source_id ?? null],
  );
  for (const [package_id, group] of groupBy(changed, (item) => item.package_id)) {
    await recordAudit(
      tx,
      { actor: actor.name, at, package_id },
      group.map(({ source_id, package_id: _, ...item }) => ({
        action: `queue.${action}`,
        ...(source_id && { source_id }),
        after_value: { queue, ...item, reason: reason ?? null },
      })),
    );
  }
  return changed.map(({ held_id }) => Number(held_id));
}
