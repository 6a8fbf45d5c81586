import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { CrawlError, type VideoFetcher } from '../crawler.ts';
import { reportable } from '../run-program.ts';
import { factsOf, INFO_TEMPLATE, parseInfo, type Info } from './facts.ts';
import { complaints, videoFailureOf } from './failures.ts';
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
  ...['--print', 'before_dl:codec %(vcodec)s', '--print', 'after_move:saved %(ext)s'],
  ...['--print-to-file', 'after_move:%(.{id,title,extractor,extractor_key,thumbnails})j', THUMBNAIL_NOTES],
];

export function ytDlpFetcher(run: RunYtDlp, { format, maxMediaBytes }: YtDlpSettings): VideoFetcher {
  const selection = [...ONE_VIDEO, ...(format ? ['--format', format] : [])];
  const tooLarge = () => new CrawlError('TOO_LARGE', `The video is larger than the limit of ${maxMediaBytes} bytes`);
  const isOverLimit = (bytes: number) => maxMediaBytes !== undefined && bytes > maxMediaBytes;

  return {
    async details(url, signal) {
      const target = videoTarget(url);
      let info: Info | undefined;
      // A video for members, for adults or yet to start has no formats, and the rules still need to hear of it.
      const args = [...selection, '--ignore-no-formats-error', '--print', INFO_TEMPLATE];
      return run({ target, args, onLine: (line) => (info = parseInfo(line)) }, signal, (exit) => {
        if (exit.status !== 0 || !info) throw videoFailureOf(exit, target);
        const facts = factsOf(info, url);
        if (info.format_id) return facts;
        const failure = videoFailureOf(exit, target);
        const isExplained = facts.is_live || !['public', 'unlisted'].includes(facts.availability ?? 'public');
        if (failure.code === 'RATE_LIMITED' || !isExplained) throw failure;
        return facts;
      });
    },

    async download(url, folder, signal) {
      const target = videoTarget(url);
      let extension: string | undefined;
      const onLine = (line: string) => {
        // Its own limit holds only where the size is announced, and reaching it is no error.
        if (isOverLimit(Number(/^bytes (\d+)$/.exec(line)?.[1]))) throw tooLarge();
        if (line.includes('File is larger than max-filesize')) throw tooLarge();
        if (line === 'codec none') throw new CrawlError('NO_CONTENT_URL', 'The post has sound but no video');
        if (line.endsWith('does not pass filter (!is_live), skipping ..')) {
          throw new CrawlError('LIVE_STREAM', 'A live stream is not downloaded');
        }
        extension = /^saved (\w+)$/.exec(line)?.[1] ?? extension;
      };
      const limit = maxMediaBytes === undefined ? [] : ['--max-filesize', String(maxMediaBytes)];
      const args = [...selection, ...DOWNLOAD_ARGS, ...limit, '--paths', `home:${resolve(folder)}`];
      return run({ target, args, onLine }, signal, async (exit) => {
        if (exit.status !== 0 || !extension) throw videoFailureOf(exit, target);
        const path = resolve(folder, `media.${extension}`);
        const size = (await stat(path).catch(() => undefined))?.size;
        if (!size) throw new CrawlError('CRAWLER_ERROR', 'yt-dlp left no finished file. Is ffmpeg installed?');
        if (isOverLimit(size)) throw tooLarge();
        return path;
      });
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
