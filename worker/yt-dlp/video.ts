import { existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { CrawlError, type Demands, type Download, type VideoFetcher } from '../crawler.ts';
import { reportable } from '../run-program.ts';
import type { Companions } from './companions.ts';
import { keepExtraction, PRINT_EXTRACTION } from './extraction.ts';
import { factsOf, INFO_TEMPLATE, parseInfo, type Info } from './facts.ts';
import { complaints, NO_FORMAT, videoFailureOf } from './failures.ts';
import {
  afterOverflow,
  assess,
  hasSound,
  largestPicture,
  OFFER_TEMPLATE,
  parseOffer,
  without,
  type Limits,
  type Offer,
} from './formats.ts';
import type { RunYtDlp, YtDlpSettings } from './run.ts';
import { videoTarget } from './targets.ts';

// An Instagram post with several videos is a playlist even so.
const ONE_VIDEO = ['--no-playlist', '--playlist-items', '1'];

// The thumbnail gets a run of its own, from what the download noted. In the same run it would be fetched before the
// video, and a host that does not answer would use up the video's time.
const THUMBNAIL_NOTES = 'thumbnails.json';
const THUMBNAIL_ARGS = [
  ...['--write-thumbnail', '--skip-download', '--no-simulate', '--ignore-no-formats-error'],
  // One that broke off leaves half a file, but gets no path.
  ...['--output', 'thumbnail.%(ext)s', '--print', 'after_video:saved %(thumbnails.-1.filepath|)s'],
];

const DOWNLOAD_ARGS = [
  ...['--no-simulate', '--no-quiet', '--output', 'media.%(ext)s', '--match-filters', '!is_live'],
  // By default it leaves a gap in the video and reports success.
  ...['--abort-on-unavailable-fragments', '--retries', '3', '--fragment-retries', '3'],
  ...['--newline', '--progress-delta', '0.5', '--progress-template', 'download:bytes %(progress.downloaded_bytes)d'],
  ...['--print', `before_dl:${OFFER_TEMPLATE}`, '--print', 'after_move:saved %(ext)s'],
  ...['--print-to-file', 'after_move:%(.{id,title,extractor,extractor_key,thumbnails})j', THUMBNAIL_NOTES],
];

/** 2 Mbit/s, which is more than the smallest format of any platform takes. */
const LEANEST_BYTES_PER_SECOND = 250_000;
/** Each may cost a download up to the size limit. */
const MOST_FORMATS_TRIED = 3;

/** Ends a download whose format is outside the limits, so that another can be tried. */
class UnfitFormat extends Error {
  constructor(
    readonly offer: Offer,
    readonly limits: Limits,
  ) {
    super('The format is outside the limits');
  }
}

const selecting = (selector: string | undefined) => [...ONE_VIDEO, ...(selector ? ['--format', selector] : [])];

export function ytDlpFetcher(
  run: RunYtDlp,
  { format, maxMediaBytes: maxBytes = Infinity }: YtDlpSettings,
  companions: (signal: AbortSignal) => Promise<Companions>,
): VideoFetcher {
  const limitsOf = ({ minResolution = 0 }: Demands = {}): Limits => ({ maxBytes, minResolution });
  const tooLarge = ({ minResolution }: Limits) => {
    const formats = minResolution ? `format of ${minResolution}p or more` : 'format';
    return new CrawlError('TOO_LARGE', `Found no ${formats} within the limit of ${maxBytes} bytes`);
  };

  function downloadOnce(
    url: string,
    folder: string,
    selector: string | undefined,
    limits: Limits,
    extractionArgs: string[],
    signal: AbortSignal,
  ) {
    const target = videoTarget(url);
    let offer: Offer | undefined;
    let extension: string | undefined;
    const overflow = () => (offer ? new UnfitFormat(offer, afterOverflow(limits, offer)) : tooLarge(limits));
    const onLine = (line: string) => {
      const offered = parseOffer(line);
      if (offered?.chosen.vcodec === 'none') throw new CrawlError('NO_CONTENT_URL', 'The post has sound but no video');
      if (offered && !assess(offered, limits).isChosenFit) throw new UnfitFormat(offered, limits);
      offer ??= offered;
      // Its own limit holds only where the size is announced, and reaching it is no error.
      if (Number(/^bytes (\d+)$/.exec(line)?.[1]) > maxBytes) throw overflow();
      if (line.includes('File is larger than max-filesize')) throw overflow();
      if (line.endsWith('does not pass filter (!is_live), skipping ..')) {
        throw new CrawlError('LIVE_STREAM', 'A live stream is not downloaded');
      }
      extension = /^saved (\w+)$/.exec(line)?.[1] ?? extension;
    };
    const limit = maxBytes === Infinity ? [] : ['--max-filesize', String(maxBytes)];
    const args = [
      ...selecting(selector),
      ...DOWNLOAD_ARGS,
      ...extractionArgs,
      ...limit,
      '--paths',
      `home:${resolve(folder)}`,
    ];
    return run({ target, args, onLine }, signal, async (exit): Promise<Download> => {
      // The operator's selector may take none of the formats that fit.
      if (selector !== format && format && NO_FORMAT.test(exit.stderr)) throw tooLarge(limits);
      if (exit.status !== 0 || !extension) throw videoFailureOf(exit, target);
      const path = resolve(folder, `media.${extension}`);
      const size = (await stat(path).catch(() => undefined))?.size;
      if (!size) throw new CrawlError('CRAWLER_ERROR', 'yt-dlp left no finished file. Is ffmpeg installed?');
      if (size > maxBytes) throw overflow();
      return { path, width: offer?.chosen.width, height: offer?.chosen.height };
    });
  }

  /** Leaves the choice among the formats that fit to yt-dlp. */
  async function narrowedSelector({ offer, limits }: UnfitFormat, signal: AbortSignal): Promise<string> {
    const { fit, unfit } = assess(offer, limits);
    if (fit.length === 0) throw tooLarge(limits);
    if (format) return without(format, unfit);
    if ((await companions(signal)).ffmpeg) return without('bestvideo*+bestaudio/best', unfit);
    if (fit.some(hasSound)) return without('best', unfit);
    throw new CrawlError(
      'FFMPEG_MISSING',
      'The formats that meet the resolution rule and the size limit have picture and sound apart. Install ffmpeg to join them.',
    );
  }

  return {
    maxBytes,

    async details(url, signal, demands) {
      const target = videoTarget(url);
      let info: Info | undefined;
      let offer: Offer | undefined;
      const onLine = (line: string) => (info ? (offer = parseOffer(line)) : (info = parseInfo(line)));
      // A video for members, for adults or yet to start has no formats, and the rules still need to hear of it.
      const args = [
        ...selecting(format),
        '--ignore-no-formats-error',
        '--print',
        INFO_TEMPLATE,
        '--print',
        OFFER_TEMPLATE,
        ...(demands?.extractionFile ? PRINT_EXTRACTION : []),
      ];
      return run({ target, args, onLine }, signal, async (exit, folder) => {
        if (exit.status !== 0 || !info) throw videoFailureOf(exit, target);
        const facts = factsOf(info, url);
        if (info.format_id && offer) {
          if (demands?.extractionFile) await keepExtraction(folder, demands.extractionFile);
          // yt-dlp's own choice depends on this machine: without ffmpeg it is often 360p.
          const { width, height } = (format ? undefined : largestPicture(offer)) ?? offer.chosen;
          const { isChosenFit, fit } = assess(offer, limitsOf(demands));
          return { ...facts, width, height, isTooLarge: !isChosenFit && fit.length === 0 };
        }
        const failure = videoFailureOf(exit, target);
        const isExplained = facts.is_live || !['public', 'unlisted'].includes(facts.availability ?? 'public');
        if (failure.code === 'RATE_LIMITED' || !isExplained) throw failure;
        return facts;
      });
    },

    mayBeTooLarge: ({ duration_seconds }) => (duration_seconds ?? 0) * LEANEST_BYTES_PER_SECOND > maxBytes,

    async download(url, folder, signal, demands) {
      let selector = format;
      let limits = limitsOf(demands);
      const file = demands?.extractionFile;
      for (let tried = 1; ; tried++) {
        const isExtracted = file !== undefined && existsSync(file);
        const extractionArgs = isExtracted ? ['--load-info-json', file] : file ? PRINT_EXTRACTION : [];
        try {
          return await downloadOnce(url, folder, selector, limits, extractionArgs, signal);
        } catch (error) {
          if (!(error instanceof UnfitFormat)) throw error;
          if (tried === MOST_FORMATS_TRIED) throw tooLarge(limits);
          selector = await narrowedSelector(error, signal);
          limits = error.limits;
          if (file && !isExtracted) await keepExtraction(folder, file);
          // yt-dlp would take what is there for the start of the next format.
          for (const name of await readdir(folder)) await rm(resolve(folder, name), { recursive: true });
        }
      }
    },

    async thumbnail(url, folder, signal) {
      const target = videoTarget(url);
      const notes = resolve(folder, THUMBNAIL_NOTES);
      const args = [...THUMBNAIL_ARGS, '--load-info-json', notes, '--paths', `home:${resolve(folder)}`];
      let path: string | undefined;
      const onLine = (line: string) => (path = /^saved (.+)$/.exec(line)?.[1] ?? path);
      return run({ target, args, onLine }, signal, (exit) => {
        if (exit.status !== 0) throw videoFailureOf(exit, target);
        const complaint = complaints(exit, 'WARNING', target).findLast((line) => line.includes('video thumbnail'));
        if (complaint && !path) throw new CrawlError('NETWORK_ERROR', reportable(complaint));
        return path;
      });
    },
  };
}
