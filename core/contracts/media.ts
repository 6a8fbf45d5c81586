import { z } from 'zod';
import { idText } from './common.ts';

export const mediaParams = z.object({ asset_key: idText });

export const mediaSettingsSchema = z.object({
  has_store: z.boolean().describe('Whether the server has a folder or a bucket to serve files from'),
  allows_outside_thumbnails: z
    .boolean()
    .describe('Whether pages may load the https `thumbnail_url` of a video that has no stored thumbnail'),
});
export type MediaSettings = z.infer<typeof mediaSettingsSchema>;

export const mediaSettingsChange = mediaSettingsSchema.pick({ allows_outside_thumbnails: true }).strict();
export type MediaSettingsChange = z.infer<typeof mediaSettingsChange>;
