import { z } from 'zod';
import { videoFactsSchema } from '../core/business-rules/video-facts.ts';
import { CRAWL_ERROR_CODES, CrawlError, type Lister, type Listing } from './crawler.ts';
import { reportable, runProgram, withScratch, type ProgramAccess } from './run-program.ts';

const accountLineSchema = z.strictObject({ account_name: z.string().nullable() });
const errorLineSchema = z.object({ error_code: z.enum(CRAWL_ERROR_CODES), error_message: z.string().nullish() });

export function parseLine(text: string, number: number) {
  const malformed = (why: string) =>
    new CrawlError('CRAWLER_ERROR', reportable(`Line ${number} of the lister's output is not valid: ${why}`));
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw malformed('it is not JSON. Logs belong on standard error');
  }
  const has = (key: string) => typeof json === 'object' && json !== null && key in json;
  const schema = has('error_code') ? errorLineSchema : has('account_name') ? accountLineSchema : videoFactsSchema;
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  throw malformed(error.issues.map(({ path, message }) => `${path.join('.') || 'the line'}: ${message}`).join('; '));
}

/** Lists with any program that speaks the protocol in docs/crawlers/listers.md. */
export function commandLister(argv: string[], access: ProgramAccess = {}): Lister {
  return (task, limit, signal) =>
    withScratch(access, async ({ cookiesFile }) => {
      const listing: Listing = { videos: [] };
      let lineCount = 0;
      const onLine = (text: string) => {
        const line = parseLine(text, ++lineCount);
        if ('error_code' in line) {
          throw new CrawlError(line.error_code, reportable(line.error_message || 'The lister gave no reason'));
        }
        if ('account_name' in line) listing.accountName = line.account_name?.trim() || undefined;
        else if (listing.videos.length < limit) listing.videos.push(line);
      };
      const input = `${JSON.stringify({ ...task, limit, cookies_file: cookiesFile, proxy: access.proxy })}\n`;
      const { status, stderr } = await runProgram({ argv, input, onLine }, signal);
      if (status === 0) return listing;
      const lastWords = stderr.trim().split('\n').at(-1) || 'it gave no reason';
      const code = listing.videos.length > 0 ? 'INCOMPLETE_LISTING' : 'CRAWLER_ERROR';
      throw new CrawlError(code, reportable(`The lister ended with ${status}: ${lastWords}`));
    });
}
