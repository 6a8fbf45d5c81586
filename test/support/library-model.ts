// What the library must hold, written from its definition and sharing no code with the product.
import fc from 'fast-check';
import { expect } from 'vitest';
import { countingReports } from './figures-model.ts';

const AUTHORS = ['Ana', '@ana', 'bo', '陈'];

/** The value of each field, as a function of the run's start, so that runs which start together agree. */
const VALUES = {
  title: (n) => `篮球 ${n}`,
  author: (n) => `Author ${n}`,
  media_ref: (n) => `videos/${n}.mp4`,
  published_at: (n) => new Date(Date.UTC(2026, 0, 1) + n).toISOString(),
  author_id: (n) => AUTHORS[n % AUTHORS.length],
  description: (n) => (n % 3 ? `About ${n}` : ''),
  duration_seconds: (n) => n / 4,
  width: (n) => n,
  height: (n) => n + 1,
  view_count: (n) => (n % 3 ? n : 0),
  like_count: (n) => n + 2,
  language: (n) => ['en', 'zh-Hans'][n % 2],
  tags: (n) => (n % 3 ? [`tag ${n}`] : []),
  categories: (n) => [`category ${n}`],
  availability: (n) => ['public', 'unlisted'][n % 2],
  age_limit: (n) => n % 19,
  is_live: (n) => n % 2 === 0,
  thumbnail_url: (n) => `https://example.test/${n}.jpg`,
  thumbnail_ref: (n) => `videos/${n}.jpg`,
  media_bytes: (n) => n * 1000,
  attributes: (n) => (n % 3 ? { number: String(n) } : {}),
};
const FIELDS = Object.keys(VALUES);
const COLLECTIONS = ['tags', 'categories', 'attributes'];

/** Has each report know some of the fields. A repeat knows the same ones, and many reports know the same few. */
export function withFields(reports, seed) {
  const some = fc.oneof(fc.subarray(FIELDS), fc.constantFrom([], ['title'], FIELDS));
  const choices = fc.sample(some, { seed, numRuns: reports.length, unbiased: true });
  const idOf = (report) => `${report.revision} ${report.run_id}`;
  const known = new Map(reports.map((report, index) => [idOf(report), choices[index]]));
  return reports.map((report) => {
    const describe = ({ title, ...candidate }) => {
      const n = (Date.parse(report.started_at) % 9973) + Number(candidate.url.slice(-4));
      return { ...candidate, ...Object.fromEntries(known.get(idOf(report)).map((name) => [name, VALUES[name](n)])) };
    };
    return report.candidates ? { ...report, candidates: report.candidates.map(describe) } : report;
  });
}

const passed = (candidate, stage) => candidate.steps.find((step) => step.stage === stage && step.result === 'pass');
const handleOf = (author) => author?.replace(/^@/, '').toLowerCase();

/** By asset key. `blocked` has the asset keys of videos and the ids of authors. */
export function libraryOf(reports, blocked = []) {
  const fetchesOf = new Map();
  for (const report of countingReports(reports).sort((a, b) => Date.parse(b.started_at) - Date.parse(a.started_at))) {
    for (const candidate of report.candidates ?? []) {
      const key = `youtube:${candidate.url.slice(-11)}`;
      fetchesOf.set(key, [...(fetchesOf.get(key) ?? []), { ...candidate, package_id: report.package_id }]);
    }
  }

  const library = {};
  for (const [key, fetches] of fetchesOf) {
    const writes = fetches.filter((fetch) => passed(fetch, 'asset_written'));
    const latest = (name) => fetches.find((fetch) => name in fetch)?.[name] ?? null;
    const isBlocked = blocked.some((block) => block === key || handleOf(block) === handleOf(latest('author_id')));
    if (writes.length === 0 || isBlocked) continue;
    library[key] = {
      ...Object.fromEntries(FIELDS.map((name) => [name, latest(name)])),
      published_at: latest('published_at') && Date.parse(latest('published_at')),
      package_ids: [...new Set(writes.map((write) => write.package_id))].sort(),
      first_ingested_at: Math.min(...writes.map((write) => Date.parse(passed(write, 'asset_written').processed_at))),
    };
  }
  return library;
}

/** The view `asset`, in the model's shape. */
export async function readAssets(service) {
  const { columns, rows } = await service.ok('POST', '/sql', { query: 'SELECT * FROM asset' });
  const videos = rows.map((row) => Object.fromEntries(columns.map(({ name }, index) => [name, row[index]])));
  const shape = (video) => ({
    ...Object.fromEntries(
      FIELDS.map((name) => [name, COLLECTIONS.includes(name) && !video[`has_${name}`] ? null : video[name]]),
    ),
    published_at: video.published_at && Date.parse(video.published_at),
    package_ids: video.package_ids,
    first_ingested_at: Date.parse(video.first_ingested_at),
  });
  const assets = Object.fromEntries(videos.map((video) => [video.asset_key, shape(video)]));
  expect(Object.keys(assets)).toHaveLength(rows.length);
  return assets;
}

/** A downstream job. It copies a video only when the feed names it, so a change that the feed lacks shows in its copy. */
export function createFollower({ pageSize = 100, mayLoseCursor = false } = {}) {
  const follower = {
    copy: {},
    cursor: '',
    /** Gives the changes that were new. */
    async follow(service) {
      if (mayLoseCursor && (await service.call('GET', `/library/changes?cursor=${follower.cursor}`)).status === 409) {
        Object.assign(follower, { copy: {}, cursor: '' });
      }
      const changes = [];
      for (let page = { has_more: true }; page.has_more; follower.cursor = page.cursor) {
        page = await service.get(`/library/changes?page_size=${pageSize}&cursor=${follower.cursor}`);
        changes.push(...page.items);
      }
      const assets = await readAssets(service);
      for (const { asset_key, change } of changes) {
        expect(asset_key in follower.copy, `${asset_key} was there before it was ${change}`).toBe(change !== 'added');
        if (change === 'removed') Reflect.deleteProperty(follower.copy, asset_key);
        else follower.copy[asset_key] = assets[asset_key];
      }
      return changes;
    },
  };
  return follower;
}

/** The library, and a follower's copy of it, are what the model makes of these reports. Gives the feed's new changes. */
export async function expectLibraryOfModel(service, follower, reports, blocked) {
  const model = libraryOf(reports, blocked);
  expect(await readAssets(service)).toEqual(model);
  const changes = await follower.follow(service);
  expect(follower.copy).toEqual(model);
  return changes;
}
