// Which of a video's formats may be stored. yt-dlp's own filters see picture and sound apart, and not their sum.
import { z } from 'zod';
import { parseJson } from '../../core/text.ts';
import { CrawlError } from '../crawler.ts';

const amount = z.number().positive().optional().catch(undefined);
const text = z.string().optional().catch(undefined);

const formatSchema = z.object({
  format_id: text,
  vcodec: text,
  acodec: text,
  width: amount,
  height: amount,
  filesize: amount,
  filesize_approx: amount,
  /** In kilobits a second. */
  tbr: amount,
  preference: z.number().optional().catch(undefined),
});
export type Format = z.infer<typeof formatSchema>;

const offerSchema = z.object({
  /** What yt-dlp would download: one format, or two that it joins. */
  chosen: formatSchema,
  /** The best comes last. */
  formats: z.array(formatSchema).catch([]),
  duration: amount,
});
export type Offer = z.infer<typeof offerSchema>;

const FIELDS = `{${Object.keys(formatSchema.shape).join(',')}}`;
const OFFER_PREFIX = 'offer ';
export const OFFER_TEMPLATE = `${OFFER_PREFIX}{"chosen":%(.${FIELDS})j,"formats":%(formats.:.${FIELDS}|[])j,"duration":%(duration|0)j}`;

export function parseOffer(line: string): Offer | undefined {
  if (!line.startsWith(OFFER_PREFIX)) return undefined;
  const { data } = offerSchema.safeParse(parseJson(line.slice(OFFER_PREFIX.length)));
  if (!data) throw new CrawlError('CRAWLER_ERROR', 'yt-dlp printed a list of formats that cannot be read');
  return data;
}

/** yt-dlp ranks damaged and unplayable formats at or below this. */
const UNUSABLE = -10;

const hasPicture = ({ vcodec }: Format) => vcodec !== 'none';
export const hasSound = ({ acodec }: Format): boolean => acodec !== 'none';
const shorterSide = ({ width, height }: Format) => (width && height ? Math.min(width, height) : undefined);
const picturesOf = ({ formats }: Offer) =>
  formats.filter((format) => hasPicture(format) && (format.preference ?? 0) > UNUSABLE);

/** The largest picture on offer, whether or not this machine could download it. */
export const largestPicture = (offer: Offer): Format | undefined =>
  picturesOf(offer)
    .filter(shorterSide)
    .toSorted((one, other) => Number(shorterSide(one)) - Number(shorterSide(other)))
    .at(-1);

export interface Limits {
  maxBytes: number;
  /** Pixels on the shorter side. */
  minResolution: number;
  /** Pixels on the shorter side of a download that broke the size limit without having said so. */
  overflowedAt?: number | undefined;
}

export const afterOverflow = (limits: Limits, { chosen }: Offer): Limits => ({
  ...limits,
  overflowedAt: shorterSide(chosen) ?? 0,
});

export interface Assessment {
  isChosenFit: boolean;
  /** The formats with a picture that are within the limits, together with the best sound. */
  fit: Format[];
  unfit: Format[];
}

/** A format of unknown size may fit. */
export function assess(offer: Offer, { maxBytes, minResolution, overflowedAt }: Limits): Assessment {
  const { chosen, formats, duration = 0 } = offer;
  const bytesOf = ({ filesize, filesize_approx, tbr = 0 }: Format = {}) =>
    filesize ?? filesize_approx ?? (tbr * 1000 * duration) / 8;
  const soundBytes = bytesOf(formats.findLast((format) => !hasPicture(format) && hasSound(format)));
  const pictures = picturesOf(offer);
  const isSharp = (format: Format) => (shorterSide(format) ?? 0) >= minResolution;
  // The rules have let a video through whose resolution is unknown, or was given by its lister.
  const mustBeSharp = pictures.some(isSharp);
  const isWithin = (format: Format, bytes: number) =>
    bytes <= maxBytes &&
    (isSharp(format) || !mustBeSharp) &&
    (overflowedAt === undefined || (shorterSide(format) ?? Infinity) < overflowedAt);
  const fit = pictures.filter((format) => isWithin(format, bytesOf(format) + (hasSound(format) ? 0 : soundBytes)));
  return {
    isChosenFit: isWithin(chosen, bytesOf(chosen)),
    fit,
    unfit: formats.filter((format) => hasPicture(format) && !fit.includes(format)),
  };
}

/** The format selector, kept from choosing any of these. */
export const without = (selector: string, formats: Format[]): string =>
  `(${selector})${formats.map(({ format_id }) => `[format_id!=${JSON.stringify(format_id)}]`).join('')}`;
