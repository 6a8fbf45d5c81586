import { Writes } from '../../budget/overlap/writes.ts';

/** From `[source id, videos]` pairs, where a video is the two 32-bit halves of its hash. */
export const writesOf = (sources) =>
  Writes.from(
    sources.map(([source_id, videos]) => {
      const halves = new Int32Array(2 * videos.length);
      videos.forEach((video, index) => halves.set(video, 2 * index));
      return { source_id, videos: new DataView(halves.buffer) };
    }),
  );
