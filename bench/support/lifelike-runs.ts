import { createHash } from 'node:crypto';
import { STAGES } from '../../core/vocabulary.ts';
import { report } from '../../test/support/reports.ts';

const RULES = ['blacklist', 'quality', 'language'];
const POPULAR_VIDEOS = 50_000;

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
      const id = createHash('md5').update(String(video)).digest('base64url').slice(0, 11);
      const { steps, isWritten } = stepsOf(at);
      factRows += steps.length + Number(isWritten);
      return {
        candidate_id: `c${index}`,
        url: `https://www.youtube.com/watch?v=${id}`,
        title: `Highlights of game ${video}, with the best plays`,
        author: `Channel ${video % 5000}`,
        steps,
      };
    });
    return { report: report(source, at, { candidates }), factRows };
  };
}
