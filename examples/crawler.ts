import { mkdir, rename, stat, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { createClient, type Candidate, type LeasedTask, type Step, type VideoFacts } from 'crawlbook/client';

const { CRAWLBOOK_URL = 'http://127.0.0.1:3000', CRAWLBOOK_TOKEN = '', SEARCH_URL, MEDIA_DIR = 'media' } = process.env;
if (!SEARCH_URL) throw new Error('Set SEARCH_URL to your search service.');
const crawlbook = createClient({ url: CRAWLBOOK_URL, token: CRAWLBOOK_TOKEN });

type Video = VideoFacts & { file_url: string; details_url?: string };

async function get(url: string): Promise<Response> {
  const reply = await fetch(url, { signal: AbortSignal.timeout(120_000) });
  if (!reply.ok) throw new Error(`${url} answered ${reply.status}`, { cause: reply.status });
  return reply;
}

const search = async (query: string) =>
  (await (await get(`${SEARCH_URL}?${new URLSearchParams({ q: query })}`)).json()) as Video[];

async function readDetails(url: string): Promise<Partial<VideoFacts>> {
  try {
    const details = (await (await get(url)).json()) as VideoFacts;
    return Object.fromEntries(Object.entries(details).filter(([, value]) => value !== null));
  } catch (error) {
    if ((error as Error).cause === 404) return {};
    throw error;
  }
}

async function download(url: string, assetKey: string) {
  const path = resolve(MEDIA_DIR, `${encodeURIComponent(assetKey)}.mp4`);
  await writeFile(`${path}.part`, (await get(url)).body ?? '');
  await rename(`${path}.part`, path);
  return { media_ref: path, media_bytes: (await stat(path)).size };
}

/** A step, which rejects if there is a reason to. */
function step(stage: Step['stage'], reason_code?: string): Step {
  return { stage, result: reason_code ? 'reject' : 'pass', reason_code, processed_at: new Date().toISOString() };
}

/** Gives each video its steps, and picks those to download. */
async function screen(runId: string, videos: Video[]) {
  const candidates: Candidate[] = [];
  const seen = new Set<string>();
  const fresh = [];
  const urls = videos.map(({ url }) => url);
  for (const [index, known] of (await crawlbook.check(runId, urls)).entries()) {
    const { file_url, details_url, ...facts } = videos[index] as Video;
    const candidate: Candidate = { ...facts, candidate_id: String(index), steps: [] };
    candidates.push(candidate);
    const key = known.asset_key ?? '';
    const isRepeat = key && (seen.has(key) || known.written_by_source);
    if (known.is_blocked) candidate.steps.push(step('canonicalized', 'BLOCKED'));
    else if (isRepeat) candidate.steps.push(step('canonicalized', 'DUPLICATE'));
    else fresh.push({ candidate, key, file_url, details_url, copy: known.media_ref });
    seen.add(key);
  }

  const wanted = [];
  while (fresh.length > 0) {
    const batch = fresh.splice(0, 200);
    const listed = batch.map(({ candidate }) => candidate);
    const verdicts = await crawlbook.judge(runId, listed);
    for (const [index, video] of batch.entries()) {
      let verdict = verdicts[index];
      if (verdict?.result === 'needs_details') {
        await crawlbook.renew(runId);
        if (video.details_url) Object.assign(video.candidate, await readDetails(video.details_url));
        [verdict] = await crawlbook.judge(runId, [{ ...video.candidate, is_complete: true }]);
      }
      video.candidate.steps = verdict?.steps ?? [];
      if (verdict?.result === 'pass') wanted.push(video);
    }
  }
  return { candidates, wanted };
}

async function crawl({ run_id, package_id, source_type, source_id, query_text = '', rules }: LeasedTask) {
  const run = { run_id, package_id, source_type, source_id, started_at: new Date().toISOString() };
  let screened;
  try {
    screened = await screen(run_id, (await search(query_text)).slice(0, rules.listing_limit));
  } catch (error) {
    // An empty success would slow the source down.
    const error_code = (error as Error).cause === 429 ? 'RATE_LIMITED' : 'SEARCH_FAILED';
    await crawlbook.report({ ...run, revision: 1, status: 'failed', error_code, error_message: String(error) });
    return;
  }
  const { candidates, wanted } = screened;
  await crawlbook.report({ ...run, revision: 1, status: 'filtered', candidates });

  for (const { candidate, key, file_url, copy } of wanted) {
    await crawlbook.renew(run_id);
    try {
      Object.assign(candidate, copy ? { media_ref: copy } : await download(file_url, key));
      candidate.steps.push(step('downloaded'), step('asset_written'));
    } catch {
      candidate.steps.push(step('downloaded', 'DOWNLOAD_FAILED'));
    }
  }
  const finished_at = new Date().toISOString();
  await crawlbook.report({ ...run, revision: 2, status: 'succeeded', finished_at, candidates });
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
