// Blocks are kept in Postgres and applied in ClickHouse. A change is copied there before it is answered.
import { blocksByKey } from '../../catalog/blocks/read-blocks.ts';
import { targetsOf } from '../../catalog/blocks/targets.ts';
import { addBlocks, liftBlocks } from '../../catalog/blocks/write-blocks.ts';
import type { BlockRequest, BlockResult, LiftRequest } from '../../core/contracts/blocks.ts';
import type { Actor } from '../../core/roles.ts';
import { countInLibrary } from '../../warehouse/read/blocked-videos.ts';
import { refreshMirrors } from '../../warehouse/write/mirror.ts';
import type { ApiContext } from '../api/context.ts';

export async function block(context: ApiContext, actor: Actor, request: BlockRequest): Promise<BlockResult> {
  const { dry_run, reason = '' } = request;
  const { targets, skipped: skipped_lines } = targetsOf(request);
  await refreshMirrors(context);
  const removed_video_count = await countInLibrary(context, targets);
  const added = dry_run ? [] : await addBlocks(context, actor, targets, reason);
  if (added.length > 0) await refreshMirrors(context);
  const items = await blocksByKey(
    context.db,
    targets.map(({ block_key }) => block_key),
  );
  const added_count = dry_run ? targets.length - items.length : added.length;
  return {
    dry_run,
    added_count,
    already_blocked_count: targets.length - added_count,
    removed_video_count,
    skipped_lines,
    items,
  };
}

export async function lift(context: ApiContext, actor: Actor, request: LiftRequest): Promise<{ lifted_count: number }> {
  const lifted = await liftBlocks(context, actor, request);
  await refreshMirrors(context);
  return { lifted_count: lifted.length };
}
