import { z } from 'zod';
import { isWebUrl } from '../../core/contracts/common.ts';

const MAX_URL_LENGTH = 8192;

/** What `POST /v1/render` takes. */
export const renderRequestSchema = z.object({
  url: z.string().max(MAX_URL_LENGTH).refine(isWebUrl, { error: 'Must be an http or https URL with no password' }),
  should_render: z.boolean(),
});

/** Its 200, whatever the site's own status. Another downloader may leave out the optional fields. */
export const renderResponseSchema = z.object({
  status: z.number().int(),
  final_url: z.string(),
  /** Empty when the site named none. */
  content_type: z.string(),
  body_base64: z.string(),
  /** The body was cut at the size limit. */
  truncated: z.boolean().optional(),
  /** On a rendered page: false when it was still loading or growing at the time limit. */
  settled: z.boolean().optional(),
});
