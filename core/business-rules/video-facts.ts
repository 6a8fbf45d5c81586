import { z } from 'zod';
import { sentVideoFields } from '../report/optional-fields.ts';
import { publicationTime } from '../report/run-report.ts';
import { AVAILABILITIES } from '../video-fields.ts';

export { AVAILABILITIES };

const text = z.string().nullish();
const amount = z.number().min(0).nullish();

/** What a lister knows of one candidate. Whatever is missing or null is unknown; what is given must be whole. */
export const videoFactsSchema = z.object({
  url: z.string(),
  title: text,
  description: text,
  author: text.describe("The account's display name"),
  author_id: text.describe("The account's handle or id"),
  published_at: publicationTime.nullish(),
  duration_seconds: amount,
  width: amount,
  height: amount,
  view_count: amount,
  like_count: amount,
  language: text.describe('A language tag, such as en or zh-Hans'),
  categories: z.array(z.string()).nullish(),
  tags: z.array(z.string()).nullish(),
  availability: z.enum(AVAILABILITIES).nullish(),
  age_limit: amount,
  is_live: z.boolean().nullish().describe('Live now, or yet to start'),
  // No rule reads these, so a wrong one is unknown, and fails no listing.
  thumbnail_url: sentVideoFields.thumbnail_url,
  attributes: sentVideoFields.attributes,
});
export type VideoFacts = z.infer<typeof videoFactsSchema>;
