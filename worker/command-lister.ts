import { z } from 'zod';
import { videoFactsSchema } from '../core/business-rules/video-facts.ts';
import { CRAWL_ERROR_CODES, CrawlError, type Lister, type Listing } from './crawler.ts';
import { NewestVideos, reachOf, takeNewest } from './newest-videos.ts';
import { HAD_ENOUGH, reportable, runProgram, withOutput, withScratch, type ProgramAccess } from './run-program.ts';

const accountLineSchema = z.strictObject({ account_name: z.string().nullable() });
const orderLineSchema = z.strictObject({ is_newest_first: z.literal(true) });
const errorLineSchema = z.object({ error_code: z.enum(CRAWL_ERROR_CODES), error_message: z.string().nullish() });
/** The lines that are no candidates, each with the key that marks it. */
const OTHER_LINES = [
  ['error_code', errorLineSchema],
  ['account_name', accountLineSchema],
  ['is_newest_first', orderLineSchema],
] as const;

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
  const schema = OTHER_LINES.find(([key]) => has(key))?.[1] ?? videoFactsSchema;
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  throw malformed(error.issues.map(({ path, message }) => `${path.join('.') || 'the line'}: ${message}`).join('; '));
}

/** Lists with any program that speaks the protocol in docs/crawlers/listers.md. */
export function commandLister(argv: string[], access: ProgramAccess = {}): Lister {
  return (task, limit, signal, catchUp) =>
    withScratch(access, async ({ cookiesFile, cookies }) => {
      const entrusted = { cookies, proxy: access.proxy, args: argv.slice(1) };
      const listing: Listing = { videos: [] };
      const reach = catchUp && reachOf(task, limit, catchUp);
      let newest: NewestVideos | undefined;
      let lineCount = 0;
      const onLine = (text: string) => {
        const line = parseLine(text, ++lineCount);
        if ('error_code' in line) {
          throw new CrawlError(
            line.error_code,
            reportable(line.error_message || 'The lister gave no reason', entrusted),
          );
        }
        if ('account_name' in line) listing.accountName = line.account_name?.trim() || undefined;
        else if ('is_newest_first' in line) newest ??= reach && new NewestVideos(reach);
        else if (newest) newest.add(line);
        else if (listing.videos.length < limit) listing.videos.push(line);
      };
      const input = `${JSON.stringify({ ...task, limit, catch_up_limit: catchUp && catchUp.cap + 1, cookies_file: cookiesFile, proxy: access.proxy })}\n`;
      const { status, stderr } = await runProgram(
        { argv, input, entrusted, onLine, hasEnough: () => newest?.isEnough ?? false },
        signal,
      );
      if (newest && reach) Object.assign(listing, takeNewest([newest], reach));
      if (status === 0 || status === HAD_ENOUGH) return listing;
      const lastWords = stderr.trim().split('\n').at(-1) || 'it gave no reason';
      const code = listing.videos.length > 0 ? 'INCOMPLETE_LISTING' : 'CRAWLER_ERROR';
      throw withOutput(new CrawlError(code, reportable(`The lister ended with ${status}: ${lastWords}`)), stderr);
    });
}
