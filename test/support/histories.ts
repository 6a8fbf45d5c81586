import fc from 'fast-check';
import { DAY, HOUR } from '../../core/clock.ts';
import { candidate } from './reports.ts';

// The last two sort one way as UTF-8 bytes and the other way as JavaScript strings.
const ID_STEMS = ['a', 'B', 'é', '\uFF5E', '🏀'];
const AROUND_MIDNIGHT = [-8 * HOUR, -1, 0, 1, 15 * 60_000];

const withOffset = (time, hours) =>
  new Date(time + hours * HOUR).toISOString().replace('Z', hours === 0 ? 'Z' : `+0${hours}:00`);

/**
 * Reports of `runs` runs, each revised up to three times, then repeated and shuffled. Few videos and few distinct
 * times make overlaps and ties common. `midnight` is the last of the three that runs start around.
 */
export function historyOf({ sources, midnight, runs, videos }) {
  const moment = fc
    .tuple(fc.integer({ min: 0, max: 2 }), fc.constantFrom(...AROUND_MIDNIGHT))
    .map(([daysBack, offset]) => midnight - daysBack * DAY + offset);
  const found = fc.record({
    video: fc.nat(videos - 1),
    depth: fc.constantFrom(0, 1, 2, 3, 4, 4, 4, 4),
    at: moment,
    isShort: fc.boolean(),
  });
  const candidates = fc.array(found, { maxLength: 8 }).map((items) => ({
    candidates: items.map(({ video, depth, at, isShort }, index) => {
      const item = { ...candidate(video, depth, at), candidate_id: `${ID_STEMS.at(-1 - (index % 5))}${index}` };
      return isShort ? { ...item, url: `https://youtu.be/${item.url.slice(-11)}` } : item;
    }),
  }));
  const counts = fc
    .subarray([
      ['canonical_count', 8],
      ['business_pass_count', 5],
      ['download_success_count', 4],
    ])
    .map((between) => ({ counts: { candidate_count: 9, asset_write_count: 3, ...Object.fromEntries(between) } }));
  const snapshot = fc
    .record({
      source: fc.constantFrom(...sources),
      status: fc.constantFrom('succeeded', 'succeeded', 'filtered', 'failed', 'voided'),
      start: moment,
      zone: fc.constantFrom(0, 8),
      content: fc.oneof({ arbitrary: candidates, weight: 12 }, { arbitrary: counts, weight: 1 }),
    })
    .map(({ source: { package_id, source_type, source_id }, status, start, zone, content }) => ({
      package_id,
      source_type,
      source_id,
      status,
      ...(status === 'failed' && { error_code: 'BROKEN' }),
      started_at: withOffset(start, zone),
      ...content,
    }));

  return fc
    .array(fc.array(snapshot, { minLength: 1, maxLength: 3 }), { minLength: runs, maxLength: runs })
    .map((all) =>
      all.flatMap((snapshots, run) =>
        snapshots.map((report, index) => ({
          run_id: `${ID_STEMS[run % 5]}${run}`,
          revision: 1 + 2 * index,
          ...report,
        })),
      ),
    )
    .chain((reports) => {
      const repeated = [...reports, ...reports.filter((_, index) => index % 3 === 0)];
      return fc.shuffledSubarray(repeated, { minLength: repeated.length });
    });
}
