import { createHash } from 'node:crypto';
import { STAGES } from '../../core/vocabulary.ts';
import { report } from '../../test/support/reports.ts';

const RULES = ['blacklist', 'quality', 'language'];
const POPULAR_VIDEOS = 50_000;
const WORDS =
  `the best plays of game final season dunk pass block buzzer team coach fans replay league court rookie night
  subscribe watch full recap 篮球 集锦 决赛 绝杀 现场`.split(/\s+/);
const HEIGHTS = [360, 720, 1080, 1080, 1080, 2160];
const LANGUAGES = ['en', 'en', 'zh-Hans', 'es'];

/** What the worker reports: a listing's few fields of every video, the details of most, and the file of one it wrote. */
function fieldsOf(video, id, digest, { hasDetails, isWritten }) {
  const words = (from, length) =>
    Array.from({ length }, (_, at) => WORDS[(digest[at % digest.length] + from + at * (video % 97)) % WORDS.length]);
  const duration_seconds = 15 + (digest.readUInt16BE(0) % 900);
  const view_count = digest.readUInt32BE(2) >>> (8 + (video % 16));
  const height = HEIGHTS[video % HEIGHTS.length];
  return {
    author_id: `@channel${video % 5000}`,
    duration_seconds,
    view_count,
    is_live: false,
    thumbnail_url: `https://i.ytimg.com/vi/${id}/hq720.jpg`,
    ...(hasDetails && {
      description: words(0, 10 + (digest[6] % 60)).join(' '),
      width: (height * 16) / 9,
      height,
      like_count: Math.floor(view_count / 30),
      language: LANGUAGES[video % LANGUAGES.length],
      tags: words(7, digest[7] % 10),
      categories: ['Sports'],
      availability: 'public',
      age_limit: 0,
    }),
    ...(isWritten && {
      media_bytes: duration_seconds * height * 400,
      thumbnail_ref: `s3://videos/youtube/${id}-thumbnail.jpg`,
      attributes: { region: 'SG' },
    }),
  };
}

/** Makes runs in which a third of the videos are written, and one in five is a popular one that others find too. */
export function createRuns(seed = 1) {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  let lastVideo = POPULAR_VIDEOS;

  function stepsOf(at) {
    const steps = [];
    const step = (stage, odds, reason_code, rule) => {
      const isPass = random() < odds;
      const processed_at = new Date(at + Math.floor(random() * 60_000)).toISOString();
      steps.push({ stage, result: isPass ? 'pass' : 'reject', ...rule, ...(!isPass && { reason_code }), processed_at });
      return isPass;
    };
    const isWritten =
      step(STAGES[0], 0.97, 'DUPLICATE') &&
      RULES.every((rule_id) => step(STAGES[1], 0.72, rule_id.toUpperCase(), { rule_id, rule_version: '1' })) &&
      step(STAGES[2], 0.95, 'HTTP_403') &&
      step(STAGES[3], 1);
    return { steps, isWritten };
  }

  /** A run's report, and how many rows of candidates, steps and writes it makes. */
  return function nextRun(source, at, candidateCount) {
    let factRows = candidateCount;
    const candidates = Array.from({ length: candidateCount }, (_, index) => {
      const video = random() < 0.2 ? Math.floor(random() * POPULAR_VIDEOS) : ++lastVideo;
      const digest = createHash('md5').update(String(video)).digest();
      const id = digest.toString('base64url').slice(0, 11);
      const { steps, isWritten } = stepsOf(at);
      factRows += steps.length + Number(isWritten);
      return {
        candidate_id: `c${index}`,
        url: `https://www.youtube.com/watch?v=${id}`,
        title: `Highlights of game ${video}, with the best plays`,
        author: `Channel ${video % 5000}`,
        // The first rule is settled by the listing, and the others need the details.
        ...fieldsOf(video, id, digest, { hasDetails: steps.length > 2, isWritten }),
        steps,
      };
    });
    return { report: report(source, at, { candidates }), factRows };
  };
}
