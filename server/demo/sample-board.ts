import type { ExploreTile, PinnedQuery, TileWidth } from '../../core/contracts/boards.ts';
import type { Actor } from '../../core/roles.ts';
import { createBoard, type Context } from '../../warehouse/boards/boards.ts';
import { pinTile } from '../../warehouse/boards/tiles.ts';

const ALL = { filters: {}, compare: 'before' } as const;

const VIEWS: [TileWidth, ExploreTile][] = [
  [3, { ...ALL, display: 'figure', measure: 'ingested_count' }],
  [3, { ...ALL, display: 'figure', measure: 'candidate_count' }],
  [3, { ...ALL, display: 'figure', measure: 'ingest_rate' }],
  [3, { ...ALL, display: 'figure', measure: 'failed_run_count' }],
  [6, { ...ALL, display: 'trend', measure: 'ingested_count', interval: null }],
  [6, { ...ALL, display: 'leaderboard', measure: 'ingested_count', dimension: 'source_id', order: 'largest' }],
];

const QUERIES: PinnedQuery[] = [
  {
    name: '各平台每日运行 Runs by day and platform',
    query: `SELECT business_day, platform, count() AS runs
FROM task_run
WHERE business_day BETWEEN {from: Date} AND {to: Date}
GROUP BY business_day, platform
ORDER BY business_day, platform`,
    parameters: {},
    chart: { kind: 'bar', x: 'business_day', y: 'runs', by: 'platform' },
  },
  {
    name: '各周期的抓取单元 Sources by period',
    query: `SELECT schedule_period, count() AS sources
FROM schedule_policy
GROUP BY schedule_period
ORDER BY schedule_period`,
    parameters: {},
    chart: null,
  },
];

export async function createSampleBoard(context: Context, actor: Actor): Promise<void> {
  const { board_id } = await createBoard(context, actor, {
    name: '抓取概况 Crawling at a glance',
    description: '随样例数据一同移除。 It is removed with the sample data.',
    range: 'last_14_days',
    is_shared: true,
    is_sample: true,
  });
  for (const [width, explore] of VIEWS) await pinTile(context, actor, board_id, { explore, width });
  for (const unsaved of QUERIES) await pinTile(context, actor, board_id, { unsaved });
}
