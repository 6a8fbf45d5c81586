import { mkdir, rename, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { createClient, type Candidate, type LeasedTask, type Step } from 'crawlbook/client';

const { CRAWLBOOK_URL = 'http://127.0.0.1:3000', CRAWLBOOK_TOKEN = '', SEARCH_URL, MEDIA_DIR = 'media' } = process.env;
if (!SEARCH_URL) throw new Error('Set SEARCH_URL to your search service.');
const crawlbook = createClient({ url: CRAWLBOOK_URL, token: CRAWLBOOK_TOKEN });

type Video = { url: string; title: string; seconds: number; file_url: string };

async function get(url: string): Promise<Response> {
  const reply = await fetch(url, { signal: AbortSignal.timeout(120_000) });
  if (!reply.ok) throw new Error(`${url} answered ${reply.status}`, { cause: reply.status });
  return reply;
}

const search = async (query: string) =>
  (await (await get(`${SEARCH_URL}?${new URLSearchParams({ q: query })}`)).json()) as Video[];

async function download(video: Video, assetKey: string): Promise<string> {
  const path = resolve(MEDIA_DIR, `${encodeURIComponent(assetKey)}.mp4`);
  await writeFile(`${path}.part`, (await get(video.file_url)).body ?? '');
  await rename(`${path}.part`, path);
  return path;
}

/** Records a step, which rejects if there is a reason to. Tells whether it passed. */
function step({ steps }: Candidate, stage: Step['stage'], reason_code?: string, rule = {}): boolean {
  const result = reason_code ? 'reject' : 'pass';
  steps.push({ stage, result, reason_code, ...rule, processed_at: new Date().toISOString() });
  return !reason_code;
}

async function crawl({ run_id, package_id, source_type, source_id, query_text = '' }: LeasedTask): Promise<void> {
  const candidates: Candidate[] = [];
  const run = { run_id, package_id, source_type, source_id, started_at: new Date().toISOString(), candidates };
  let videos: Video[];
  try {
    videos = await search(query_text);
  } catch (error) {
    // An empty success would slow the source down.
    const error_code = (error as Error).cause === 429 ? 'RATE_LIMITED' : 'SEARCH_FAILED';
    await crawlbook.report({ ...run, revision: 1, status: 'failed', error_code });
    return;
  }

  const urls = videos.map(({ url }) => url);
  const seen = new Set<string>();
  const wanted = [];
  for (const [index, known] of (await crawlbook.check(run_id, urls)).entries()) {
    const video = videos[index] as Video;
    const candidate: Candidate = { candidate_id: String(index), url: video.url, title: video.title, steps: [] };
    candidates.push(candidate);
    const key = known.asset_key ?? '';
    const isRepeat = seen.has(key) || known.written_by_source;
    seen.add(key);
    if (!step(candidate, 'canonicalized', !key ? 'NOT_A_VIDEO' : isRepeat ? 'DUPLICATE' : undefined)) continue;
    const rule = { rule_id: 'length', rule_version: '1' };
    if (!step(candidate, 'business_passed', video.seconds < 5 ? 'TOO_SHORT' : undefined, rule)) continue;
    wanted.push({ video, candidate, key, copy: known.media_ref });
  }
  await crawlbook.report({ ...run, revision: 1, status: 'filtered' });

  for (const { video, candidate, key, copy } of wanted) {
    await crawlbook.renew(run_id);
    candidate.media_ref = copy ?? (await download(video, key).catch(() => null));
    const fault = candidate.media_ref ? undefined : 'DOWNLOAD_FAILED';
    if (step(candidate, 'downloaded', fault)) step(candidate, 'asset_written');
  }
  await crawlbook.report({ ...run, revision: 2, status: 'succeeded', finished_at: new Date().toISOString() });
}

await mkdir(MEDIA_DIR, { recursive: true });
for (;;) {
  const [task] = await crawlbook.lease({
    worker_id: 'example-ts',
    serves: [{ platform: 'youtube', source_type: 'query' }],
  });
  if (!task) break;
  await crawl(task);
}
