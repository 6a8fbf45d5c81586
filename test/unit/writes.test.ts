import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseWrittenVideos } from '../../budget/overlap/writes.ts';
import { writesOf } from '../support/writes.ts';

const SEED = Number(process.env.TEST_SEED ?? 20260310);

test('counts and covers equal a brute-force computation, also when videos repeat or share half a hash', async () => {
  const half = fc.constantFrom(0, 1, 2, -1, -(2 ** 31));
  const sources = fc.array(fc.array(fc.tuple(half, half), { maxLength: 20, size: 'max' }), { maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(sources, async (lists) => {
      const writes = await writesOf(lists.map((videos, writer) => [`s${writer}`, videos]));
      const all = lists.map((videos, writer) => ({ id: `s${writer}`, videos: [...new Set(videos.map(String))] }));
      const countOf = (some) => new Set(some.flatMap((source) => source.videos)).size;
      expect(writes.videoCount).toBe(countOf(all));
      for (const { id, videos } of all) {
        const others = all.filter((other) => other.id !== id);
        const [cover = null] = others
          .map((other) => ({
            source_id: other.id,
            shared_count: other.videos.filter((v) => videos.includes(v)).length,
          }))
          .filter((other) => other.shared_count > 0)
          .sort((a, b) => b.shared_count - a.shared_count);
        expect(writes.of(id)).toEqual({
          written_count: videos.length,
          exclusive_count: countOf(all) - countOf(others),
        });
        expect(writes.bestCover(id)).toEqual(cover);
        expect(writes.countVideosOf(new Set(others.map((other) => other.id)))).toBe(countOf(others));
      }
    }),
    { seed: SEED, numRuns: 300 },
  );
});

test('videos with the same writers make one set, however many turns they take', async () => {
  const videos = Array.from({ length: 25_000 }, (_, video) => [video, 0]);
  const writes = await writesOf([
    ['a', videos],
    ['b', videos.toReversed()],
  ]);
  expect(writes.setsOf('a')).toHaveLength(1);
  expect(writes.bestCover('a')).toEqual({ source_id: 'b', shared_count: 25_000 });
});

const ROWS = Buffer.from([1, 97, 0xac, 0x02, ...Buffer.alloc(300 * 8, 7), 2, 98, 99, 1, ...Buffer.alloc(8, 9)]);

test('reads rows whose lengths take several bytes', () => {
  const rows = parseWrittenVideos(ROWS);
  expect(rows.map(({ source_id, videos }) => [source_id, videos.byteLength / 8, videos.getUint8(0)])).toEqual([
    ['a', 300, 7],
    ['bc', 1, 9],
  ]);
});

test('refuses rows that are cut short', () => {
  expect(() => parseWrittenVideos(ROWS.subarray(0, -1))).toThrow('cut short');
});
