import type { Block, LiftRequest } from '../../core/contracts/blocks.ts';
import { newId } from '../../core/ids.ts';
import type { Actor } from '../../core/roles.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { recordAudit } from '../../people/audit.ts';
import type { Target } from './targets.ts';

type Context = Pick<Stores, 'db' | 'clock'>;

const audited = ({ kind, label, platform, block_key, reason }: Block) => ({
  ...(kind === 'video' ? { url: label, asset_key: block_key } : { platform, author: label }),
  reason,
});

/** Gives the blocks that are new. One that exists stays as it is. */
export function addBlocks({ db, clock }: Context, actor: Actor, targets: Target[], reason: string): Promise<Block[]> {
  const at = clock.now();
  const rows = targets.map((target) => ({ block_id: newId('blk'), ...target }));
  return db.transaction(async (tx) => {
    // In the order of the keys, so that two lists that overlap cannot wait for each other.
    const added = await tx.query<Block>(sql`
      INSERT INTO block (block_id, kind, block_key, platform, label, reason, created_by, created_at)
      SELECT block_id, kind, block_key, platform, label, ${reason}, ${actor.name}, ${at}
      FROM jsonb_to_recordset(${JSON.stringify(rows)}::text::jsonb)
        AS target (block_id text, kind text, block_key text, platform text, label text)
      ORDER BY block_key
      ON CONFLICT (block_key) DO NOTHING
      RETURNING *`);
    await recordAudit(
      tx,
      { actor: actor.name, at, package_id: null },
      added.map((block) => ({ action: 'block.add', after_value: audited(block) })),
    );
    return added;
  });
}

/** Gives the blocks that were still there. */
export function liftBlocks({ db, clock }: Context, actor: Actor, { block_ids, reason }: LiftRequest): Promise<Block[]> {
  return db.transaction(async (tx) => {
    const lifted = await tx.query<Block>(sql`DELETE FROM block WHERE block_id = ANY(${block_ids}::text[]) RETURNING *`);
    await recordAudit(
      tx,
      { actor: actor.name, at: clock.now(), package_id: null },
      lifted.map((block) => ({
        action: 'block.lift',
        before_value: audited(block),
        after_value: reason && { reason },
      })),
    );
    return lifted;
  });
}

interface DeletedFiles {
  asset_key: string;
  /** The files that were deleted just now. */
  deleted: string[];
  /** What reports call the video's files that are gone, since now or since earlier. */
  goneRefs: string[];
}

export function recordDeletedFiles({ db, clock }: Context, actor: Actor, files: DeletedFiles): Promise<void> {
  const { asset_key, deleted, goneRefs } = files;
  const at = clock.now();
  return db.transaction(async (tx) => {
    await tx.query(sql`
      INSERT INTO deleted_file (ref, asset_key, deleted_at)
      SELECT unnest(${goneRefs}::text[]), ${asset_key}, ${at}
      ON CONFLICT (ref) DO UPDATE SET deleted_at = excluded.deleted_at`);
    if (deleted.length === 0) return;
    await recordAudit(tx, { actor: actor.name, at, package_id: null }, [
      { action: 'block.delete_files', after_value: { asset_key, deleted_files: deleted } },
    ]);
  });
}
