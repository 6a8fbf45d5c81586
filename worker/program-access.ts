import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decodeText } from '../core/decode-text.ts';
import { CrawlError } from './crawler.ts';

/** How a crawling program gets at a platform. */
export interface ProgramAccess {
  cookiesFile?: string | undefined;
  proxy?: string | undefined;
  /** Holds each run's folder. A worker gives its own, which it empties at start, so that a kill leaves no cookies. */
  tempFolder?: string | undefined;
}

export interface Scratch {
  /** Private to this run, and removed after it. */
  folder: string;
  /** A copy, because yt-dlp rewrites the file as it exits, while another run may be reading it. */
  cookiesFile: string | undefined;
}

const MAX_MESSAGE_LENGTH = 500;

async function copyCookies(original: string, folder: string): Promise<string> {
  // yt-dlp refuses the byte order mark and the UTF-16 that Windows tools save.
  const { text } = await readFile(original)
    .then(decodeText)
    .catch((error: Error) => {
      throw new CrawlError('CRAWLER_ERROR', `Cannot read the cookies file: ${error.message}`);
    });
  const copy = join(folder, 'cookies.txt');
  await writeFile(copy, text.replace(/\r\n?/g, '\n'), { mode: 0o600 });
  return copy;
}

export async function withScratch<T>(access: ProgramAccess, use: (scratch: Scratch) => Promise<T>) {
  const { cookiesFile, tempFolder = tmpdir() } = access;
  const folder = await mkdtemp(join(tempFolder, 'crawlbook-run-'));
  try {
    return await use({ folder, cookiesFile: cookiesFile ? await copyCookies(cookiesFile, folder) : undefined });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A program's own words, fit for a log: short, and without a URL's credentials. */
export const reportable = (message: string): string =>
  message
    .replace(/:\/\/[^\s/]*@/g, '://')
    .trim()
    .slice(0, MAX_MESSAGE_LENGTH)
    .toWellFormed();
