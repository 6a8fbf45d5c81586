import { z } from 'zod';
import { isWebUrl } from '../../core/contracts/common.ts';

export const MAX_URL_LENGTH = 8192;
export const MAX_FAILED_DATA_CALLS = 20;
export const MAX_NAVIGATION_TARGETS = 50;

/** What `POST /v1/render` takes. */
export const renderRequestSchema = z.object({
  url: z.string().max(MAX_URL_LENGTH).refine(isWebUrl, { error: 'Must be an http or https URL with no password' }),
  should_render: z.boolean(),
});

/** A fetch or XHR call of a page that got 400 or more, or no answer: then `status` is null. */
const failedDataCallSchema = z.object({ url: z.string(), status: z.number().int().nullable() });
export type FailedDataCall = z.infer<typeof failedDataCallSchema>;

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
  /** On a rendered page. */
  failed_data_calls: z.array(failedDataCallSchema).optional(),
  /** On a rendered page: URLs that its scripts lead to when something is clicked. */
  navigation_targets: z.array(z.string()).optional(),
});
