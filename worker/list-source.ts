import { catchUpCapOf, type CatchUp } from '../core/catch-up.ts';
import type { AssetRecall } from '../core/contracts/recall.ts';
import { assetKeyOf } from '../core/platforms/index.ts';
import { MAX_CANDIDATES } from '../core/report/run-report.ts';
import { askPatiently } from './ask-patiently.ts';
import type { RunContext } from './context.ts';
import { CrawlError, type Listing } from './crawler.ts';
import { withTimeout } from './waiting.ts';

const NOTHING_RECALLED: AssetRecall = { known_asset_keys: [], retry: [] };

/** A run's candidates: what its source lists now, and what its last success could not fetch. */
export async function listSource(run: RunContext): Promise<Listing> {
  const { task, client, listers, fetcher, settings, signal, pace, logger } = run;
  const lister = listers.find((kind) => kind.platform === task.platform && kind.source_type === task.source_type);
  if (!lister) throw new CrawlError('CRAWLER_ERROR', `No lister serves ${task.platform} ${task.source_type} tasks.`);
  const { known_asset_keys: known, retry } = task.last_success_at
    ? await askPatiently(run, "Cannot read the source's earlier runs yet", () => client.recall(task.run_id, { signal }))
    : NOTHING_RECALLED;
  const limit = Math.min(task.rules.listing_limit, MAX_CANDIDATES);
  const catchUp: CatchUp | undefined =
    known.length > 0 ? { known: new Set(known), cap: catchUpCapOf(limit) } : undefined;

  await pace(signal);
  const listing = await withTimeout(settings.listTimeoutMs, signal, (limited) =>
    lister.list(task, limit, limited, catchUp),
  );
  const videos = listing.videos.slice(0, catchUp?.cap ?? limit);
  if (listing.isCapped) logger.warn({ cap: catchUp?.cap }, 'The listing hit its cap. Older new videos are left out');

  const listed = new Set(videos.map(({ url }) => assetKeyOf(url)));
  const unlisted = fetcher ? retry.filter(({ url }) => !listed.has(assetKeyOf(url))) : [];
  // These go first, since a run that ends on several failures is not called a success.
  return { ...listing, videos: [...unlisted.slice(0, MAX_CANDIDATES - videos.length), ...videos] };
}
