import { randomUUID } from 'node:crypto';
import { STAGES } from '../../core/vocabulary.ts';

const iso = (time) => new Date(time).toISOString();

export const videoUrl = (video) => `https://www.youtube.com/watch?v=v${String(video).padStart(10, '0')}`;

/** Video number `video`, which passes `depth` of the four stages and is rejected at the next. */
export function candidate(video, depth, at) {
  const steps = STAGES.slice(0, depth + 1).map((stage, index) => ({
    stage,
    processed_at: iso(at),
    ...(index < depth ? { result: 'pass' } : { result: 'reject', reason_code: 'CHECK' }),
    ...(stage === 'business_passed' && { rule_id: 'quality', rule_version: '1' }),
  }));
  return { candidate_id: `c${video}`, url: videoUrl(video), title: `Video ${video}`, steps };
}

export const candidates = (firstVideo, count, depth, at) =>
  Array.from({ length: count }, (_, index) => candidate(firstVideo + index, depth, at));

export const EVERY_FIELD = {
  author_id: '@sample',
  description: '十佳扣篮\n"Sample" \\ 🏀',
  duration_seconds: 61.5,
  width: 1920,
  height: 1080,
  view_count: 15_000_000_000,
  like_count: 7,
  language: 'zh-Hans',
  tags: ['扣篮', "it's"],
  categories: ['Sports'],
  availability: 'unlisted',
  age_limit: 18,
  is_live: true,
  thumbnail_url: 'https://images.example/a.jpg',
  thumbnail_ref: 's3://videos/a.jpg',
  media_bytes: 5_000_000_000,
  attributes: { region: 'SG', 来源: '搜索' },
};

/** A succeeded run of a leased task, or of a listed source, which then gets a run id of its own. */
export function report({ run_id = randomUUID(), package_id, source_type, source_id }, startedAt, overrides = {}) {
  return {
    run_id,
    revision: 1,
    package_id,
    source_type,
    source_id,
    status: 'succeeded',
    started_at: iso(startedAt),
    finished_at: iso(startedAt),
    ...(!overrides.counts && { candidates: [] }),
    ...overrides,
  };
}

export const ndjson = (reports) => reports.map((line) => JSON.stringify(line)).join('\n');

/** Sends reports and waits until they show in schedules and figures. */
export async function send(service, ...reports) {
  await service.ok('POST', '/worker/reports', ndjson(reports));
  await service.sync();
}
