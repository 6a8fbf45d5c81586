import { rm } from 'node:fs/promises';
import { z } from 'zod';
import type { VideoFacts } from '../core/business-rules/video-facts.ts';
import { TEXT_LIMITS } from '../core/business-rules/vocabulary.ts';
import type { LastingRejection } from '../core/contracts/videos.ts';
import { assetKeyOf, PLATFORM_DESCRIPTORS } from '../core/platforms/index.ts';
import { isStorableTime } from '../core/report/report-checks.ts';
import { MAX_REPORT_BYTES, type Candidate, type Step } from '../core/report/run-report.ts';
import { toStorableText } from '../core/text.ts';
import { cutProse, knownVideoFields, VIDEO_FIELD_NAMES } from '../core/video-fields.ts';
import type { Platform, Stage } from '../core/vocabulary.ts';
import type { RunContext } from './context.ts';

const LONGEST_URL = 256;
const LONGEST_TEXT = 300;
const ROOM_FOR_CANDIDATES = MAX_REPORT_BYTES - 64 * 1024;
const PLAIN_URL = /^https:\/\/[\w./@?&=%~+-]+$/;
const isoTime = z.iso.datetime({ offset: true }).max(40).refine(isStorableTime);

/** A listed video on its way through a run. */
export interface Entry {
  url: string;
  assetKey: string | null;
  facts: VideoFacts;
  fetchedAt: string;
  isInLibrary: boolean;
  /** Whether it is blocked depends on its author, whom the listing did not name. */
  needsAuthor?: boolean;
  rejection?: LastingRejection | undefined;
  /** Holds what its details said until it is downloaded. */
  extractionFile?: string;
  mediaRef: string | null;
  /** The size of the file that this run stored, or found in the store. */
  mediaBytes?: number;
  thumbnailRef?: string | undefined;
  steps: Step[];
}
export type Video = Entry & { assetKey: string };

export const clip = (text: string | null | undefined, length = LONGEST_TEXT): string | undefined =>
  text ? toStorableText(text.slice(0, length)) : undefined;

export function toEntry(facts: VideoFacts, fetchedAt: string): Entry {
  const assetKey = assetKeyOf(facts.url);
  return { url: urlOf(facts.url, assetKey), assetKey, facts, fetchedAt, isInLibrary: false, mediaRef: null, steps: [] };
}

/** A video's address is fetched and reported, so an odd one is made afresh from its key. */
function urlOf(listed: string, assetKey: string | null): string {
  if (assetKey === null) return clip(listed, LONGEST_URL) ?? '';
  if (listed.length <= LONGEST_URL && PLAIN_URL.test(listed)) return listed;
  const [platform, id] = assetKey.split(':') as [Platform, string];
  return PLATFORM_DESCRIPTORS[platform].videoUrl(id);
}

/** As far as is known before the store is searched. */
export const needsDownload = ({ store, settings }: RunContext, { mediaRef, isInLibrary }: Video): boolean =>
  store !== null && mediaRef === null && (!isInLibrary || settings.fetchesMissingMedia);

export async function discardExtraction({ extractionFile }: Entry): Promise<void> {
  if (extractionFile) await rm(extractionFile, { force: true });
}

export function addStep(
  { clock }: RunContext,
  entry: Entry,
  stage: Stage,
  outcome: Omit<Step, 'stage' | 'processed_at'>,
): void {
  entry.steps.push({ stage, processed_at: clock.now().toISOString(), ...outcome });
}

const withoutPassedRules = (candidate: Candidate): Candidate => {
  const rules = candidate.steps.filter(({ stage }) => stage === 'business_passed');
  const deciding = rules.find(({ result }) => result === 'reject') ?? rules.at(-1);
  return { ...candidate, steps: candidate.steps.filter((step) => !rules.includes(step) || step === deciding) };
};
// A text is left out whole. Rules that are tried on the record later would take a part of it for all of it.
const without =
  (fields: (keyof Candidate)[], { longerThan = 0 } = {}) =>
  (candidate: Candidate): Candidate => {
    const shed = fields.filter((field) => JSON.stringify(candidate[field] ?? '').length > longerThan);
    return { ...candidate, ...Object.fromEntries(shed.map((field) => [field, undefined])) };
  };
const bare = ({ candidate_id, url, steps }: Candidate): Candidate => ({
  candidate_id,
  url: url.replace(/[^\x20-\x7e]/g, '?'),
  steps,
});

const DETAILS: (keyof Candidate)[] = ['description', 'tags', 'categories', 'attributes', 'thumbnail_url'];
const SHEDDING = [
  without([...DETAILS, 'title', 'author'], { longerThan: LONGEST_TEXT }),
  without(DETAILS),
  withoutPassedRules,
  without(['title', 'author', 'author_id']),
  without(VIDEO_FIELD_NAMES),
  bare,
];

function fitInReport(candidates: Candidate[]): boolean {
  let bytes = 0;
  return candidates.every((one) => (bytes += Buffer.byteLength(JSON.stringify(one)) + 1) <= ROOM_FOR_CANDIDATES);
}

const asRulesRead = (text: string | null | undefined) =>
  text ? cutProse(text, TEXT_LIMITS.searchedLength) : undefined;

/** The candidates for a report. If they would not fit in one, detail is shed, but never a candidate or its outcome. */
export function toCandidates(entries: Entry[]): Candidate[] {
  let candidates: Candidate[] = entries.map(
    ({ url, facts, fetchedAt, mediaRef, mediaBytes, thumbnailRef, steps }, index) => ({
      // Padded, because ties between candidates are broken bytewise.
      candidate_id: String(index + 1).padStart(4, '0'),
      url,
      title: asRulesRead(facts.title),
      author: asRulesRead(facts.author),
      published_at: isoTime.safeParse(facts.published_at).data,
      fetched_at: fetchedAt,
      media_ref: mediaRef ?? undefined,
      ...knownVideoFields({ ...facts, media_bytes: mediaBytes, thumbnail_ref: thumbnailRef }),
      steps: [...steps],
    }),
  );
  for (const shed of SHEDDING) {
    if (fitInReport(candidates)) break;
    candidates = candidates.map(shed);
  }
  return candidates;
}
