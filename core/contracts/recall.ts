import { z } from 'zod';
import { time } from './common.ts';

const retriedVideoSchema = z.object({
  url: z.string(),
  title: z.string().nullable(),
  author: z.string().nullable(),
  author_id: z.string().nullable(),
  published_at: time.nullable(),
});
export type RetriedVideo = z.infer<typeof retriedVideoSchema>;

export const assetRecallSchema = z.object({
  known_asset_keys: z
    .array(z.string())
    .describe("What an account's earlier successes listed, the latest first. Empty for a Query"),
  retry: z
    .array(retriedVideoSchema)
    .describe('What the last success could not read or download. The next listing may no longer reach these'),
});
export type AssetRecall = z.infer<typeof assetRecallSchema>;
