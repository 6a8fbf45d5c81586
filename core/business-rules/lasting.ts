// Which rejections stand for good, so that a video's details need not be read again.
import { DAY } from '../clock.ts';
import type { RuleReason } from './vocabulary.ts';

/** The attribute that tells when a rejected video's details were read. A rejection without it is not remembered. */
export const DETAILS_READ_AT = 'details_read_at';

/** Views grow, a stream ends and access changes, so rejections for those are left out. */
export const LASTING_REASONS: string[] = [
  ...(['BLACKLISTED', 'GAME_CONTENT', 'OTHER_LANGUAGE', 'TOO_OLD', 'TOO_NEW'] satisfies RuleReason[]),
  ...(['LOW_RESOLUTION', 'TOO_SHORT', 'TOO_LONG'] satisfies RuleReason[]),
  'TOO_LARGE',
];

/** A platform adds a new video's larger formats over its first hours. */
const PROCESSING_MS = DAY;

export interface Reading {
  reason_code: string;
  readMs: number;
  publishedMs: number | null;
}

export const mayStillImprove = ({ reason_code, readMs, publishedMs }: Reading): boolean =>
  reason_code === 'LOW_RESOLUTION' && publishedMs !== null && readMs - publishedMs < PROCESSING_MS;
