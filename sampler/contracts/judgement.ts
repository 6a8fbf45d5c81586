import { z } from 'zod';
import { count, share } from '../../core/contracts/common.ts';

export const VERDICTS = ['csr', 'partial', 'ssr', 'unknown'] as const;
export const verdictSchema = z.enum(VERDICTS);
export type Verdict = z.infer<typeof verdictSchema>;

export const JUDGE_LANGUAGES = ['zh', 'en', 'ja', 'ko', 'other'] as const;
export const judgeLanguageSchema = z.enum(JUDGE_LANGUAGES);
export type JudgeLanguage = z.infer<typeof judgeLanguageSchema>;

/** Why a verdict was reached. docs/sampler/judging.md explains each. */
export const REASON_CODES = [
  'client_built',
  'mixed',
  'borderline',
  'empty_shell',
  'data_call_failed',
  'loads_on_scroll',
  'script_navigation',
  'too_little_evidence',
  'out_of_time',
  'walled',
  'redirects_elsewhere',
  'static',
  'no_answer',
  'robots_unreachable',
  'robots_disallowed',
  'only_errors',
  'no_html',
] as const;
export type ReasonCode = (typeof REASON_CODES)[number];

export const PAGE_SOURCES = ['home', 'sitemap', 'raw_link', 'rendered_link', 'script_link'] as const;
export type PageSource = (typeof PAGE_SOURCES)[number];

/** `doubtful` rules out `ssr`; `thin` and `set_aside` count for nothing. */
export const PAGE_OUTCOMES = ['client_built', 'doubtful', 'static', 'thin', 'set_aside'] as const;
export type PageOutcome = (typeof PAGE_OUTCOMES)[number];

/** Why a page is `doubtful`. */
export const DOUBTS = [
  'new_text',
  'new_items',
  'data_call_failed',
  'loads_on_scroll',
  'still_waiting',
  'script_navigation',
  'empty_shell',
  'no_content',
  'blank_render',
] as const;
export type Doubt = (typeof DOUBTS)[number];

export const SET_ASIDE_REASONS = [
  'no_answer',
  'http_error',
  'not_html',
  'robots_disallowed',
  'robots_unreachable',
  'off_site',
  'redirect',
  'duplicate',
  'soft_404',
  'bot_wall',
  'consent_wall',
  'login_wall',
  'region_wall',
  'render_failed',
  'downloader_failed',
  'too_complex',
] as const;
export type SetAsideReason = (typeof SET_ASIDE_REASONS)[number];

/** Signs in a raw page that a script is meant to fill it. */
export const SKELETON_FEATURES = [
  'empty_mount',
  'empty_custom_element',
  'noscript_notice',
  'loading_placeholder',
  'template_syntax',
  'scripts_without_text',
  'same_as_other_page',
  'state_blob',
  'framework_marker',
] as const;
export type SkeletonFeature = (typeof SKELETON_FEATURES)[number];

/** Signs in a rendered page that it has not shown all of its content. */
export const WAITING_SIGNS = [
  'empty_slot',
  'placeholder',
  'load_error',
  'consent_gate',
  'more_on_scroll',
  'buttons_for_links',
  'handlers_for_links',
] as const;
export type WaitingSign = (typeof WAITING_SIGNS)[number];

/** Content that is not text. `frames` are the site's own; `embeds` are other sites' frames, and canvases. */
export const ITEM_KINDS = ['links', 'pictures', 'players', 'frames', 'embeds'] as const;
export type ItemKind = (typeof ITEM_KINDS)[number];

export const EXCERPT_LENGTH = 1500;

const itemCountsSchema = z.object({
  kept: count.describe("In the content on both sides, and not among the site's repeated ones"),
  added: count.describe('In the rendered content, and nowhere in the raw page'),
  shared: z.array(count).describe('Entry i: those of added that the first i + 1 usable pages share'),
});

const contentMeasuresSchema = z.object({
  prose_shingles: count.describe("The page's own raw shingles outside headings, links and labels"),
  new_side_shingles: count.describe('New shingles in comments, adverts and the like'),
  has_scripts: z.boolean().describe('Other than known counters, adverts and comment services'),
  has_form: z.boolean(),
  items: z.record(z.enum(ITEM_KINDS), itemCountsSchema),
});
export type ContentMeasures = z.infer<typeof contentMeasuresSchema>;

const failedCallSchema = z.object({
  url: z.string(),
  status: z.int().nullable().describe('Null when there was no answer'),
  may_be_content: z.boolean().describe('False for beacons, adverts, comments, sessions and the like'),
});
export type FailedCall = z.infer<typeof failedCallSchema>;

/** A token is a word or one CJK character; a shingle is three tokens in a row. */
export const pageMeasuresSchema = z.object({
  raw_tokens: count,
  rendered_tokens: count,
  ratio: share.describe("The share of the whole rendered page's shingles that the raw page lacks"),
  content_shingles: count.describe("Rendered shingles outside navigation and the site's repeated raw text"),
  new_shingles: count.describe('Those of content_shingles that the raw page lacks'),
  shared_new_shingles: z
    .array(count)
    .describe('Entry i: those of new_shingles that the first i + 1 usable pages share, such as a scripted banner'),
  content: contentMeasuresSchema.optional().describe('Missing in evidence that an earlier version stored'),
});
export type PageMeasures = z.infer<typeof pageMeasuresSchema>;

export const pageEvidenceSchema = z.object({
  url: z.string(),
  found_by: z.enum(PAGE_SOURCES),
  status: z.int().nullable().describe('Of the raw answer; null when there was none'),
  was_rendered: z.boolean().describe('Whether the page cost a render'),
  outcome: z.enum(PAGE_OUTCOMES),
  set_aside_reason: z.enum(SET_ASIDE_REASONS).nullable(),
  language: judgeLanguageSchema.nullable(),
  measures: pageMeasuresSchema.nullable().describe('Null for a page that was set aside'),
  content_ratio: share.nullable().describe('The ratio without boilerplate: what the thresholds are held against'),
  skeleton_features: z.array(z.enum(SKELETON_FEATURES)),
  doubt: z.enum(DOUBTS).optional().describe('Why the outcome is doubtful'),
  waiting_signs: z.array(z.enum(WAITING_SIGNS)).optional(),
  failed_data_calls: z.array(failedCallSchema).optional().describe('Missing when the downloader reports none'),
  new_items: z
    .array(z.object({ kind: z.enum(ITEM_KINDS), url: z.string() }))
    .optional()
    .describe('A few of those that only the rendered page has'),
  raw_excerpt: z.string().max(EXCERPT_LENGTH),
  rendered_excerpt: z.string().max(EXCERPT_LENGTH),
});
export type PageEvidence = z.infer<typeof pageEvidenceSchema>;

export const judgementSchema = z.object({
  domain: z.string(),
  verdict: verdictSchema,
  reason_code: z.enum(REASON_CODES),
  language: judgeLanguageSchema.nullable(),
  ratio: share.nullable().describe('The highest content_ratio among the pages; null when none was measured'),
  render_count: count,
  pages: z.array(pageEvidenceSchema),
});
export type Judgement = z.infer<typeof judgementSchema>;

export const thresholdsSchema = z
  .strictObject({
    ssr_ratio: share.describe('A page is static only up to this content ratio'),
    csr_ratio: share.describe('A page is client-built from this content ratio on'),
    new_text: z.int().min(1).describe('This many new shingles make a page doubtful, whatever its ratio'),
    min_text: z.int().min(1).describe('Fewer tokens than this are no evidence'),
  })
  .refine((limits) => limits.ssr_ratio <= limits.csr_ratio, 'ssr_ratio must not exceed csr_ratio');
export type Thresholds = z.infer<typeof thresholdsSchema>;

export const judgeSettingsSchema = z.object({
  thresholds: z.record(judgeLanguageSchema, thresholdsSchema),
  page_sample_count: z.int().min(1).max(20).describe('The most usable pages that one judgement compares'),
  raw_page_count: z.int().min(1).max(100).default(16).describe('Pages fetched raw to choose those from'),
});
export type JudgeSettings = z.infer<typeof judgeSettingsSchema>;

// The counts differ because a word of English is about two characters of Chinese and three of Japanese or Korean.
export const DEFAULT_JUDGE_SETTINGS: JudgeSettings = {
  thresholds: {
    zh: { ssr_ratio: 0.2, csr_ratio: 0.5, new_text: 100, min_text: 20 },
    en: { ssr_ratio: 0.2, csr_ratio: 0.5, new_text: 60, min_text: 12 },
    ja: { ssr_ratio: 0.2, csr_ratio: 0.5, new_text: 140, min_text: 28 },
    ko: { ssr_ratio: 0.2, csr_ratio: 0.5, new_text: 120, min_text: 24 },
    other: { ssr_ratio: 0.15, csr_ratio: 0.5, new_text: 60, min_text: 12 },
  },
  page_sample_count: 5,
  raw_page_count: 16,
};

export const ROBOTS_ACCESS = ['rules', 'allow_all', 'disallow_all'] as const;

/** A site's robots.txt as last fetched. `rules` are obeyed and `sitemaps` fetched; both are read from `text`. */
export const robotsCopySchema = z.object({
  url: z.string(),
  status: z.int().nullable().describe('Null when the site did not answer'),
  access: z.enum(ROBOTS_ACCESS).describe('allow_all: there is no robots.txt. disallow_all: it could not be read'),
  text: z.string(),
  fetched_at: z.iso.datetime(),
  rules: z.array(
    z.object({ user_agents: z.array(z.string()), allow: z.array(z.string()), disallow: z.array(z.string()) }),
  ),
  sitemaps: z.array(z.string()),
});
export type RobotsCopy = z.infer<typeof robotsCopySchema>;
