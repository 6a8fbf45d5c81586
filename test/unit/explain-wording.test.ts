import { expect, test } from 'vitest';
import { CAUSES } from '../../core/contracts/explain.ts';
import { describeChange, describePart } from '../../core/explain-wording.ts';
import { LANGUAGES } from '../../core/language.ts';

const measured = ([count, out_of]) => ({ count, out_of });
const part = (cause, rule_id, before, now, change = -1251) => ({
  cause,
  rule_id,
  before: measured(before),
  now: measured(now),
  change,
});

test.each([
  [
    part('rule', 'quality', [71, 100], [2, 100]),
    'The rule “Quality” passed 2% of the videos that reached it, against 71% before: −1,251',
  ],
  [
    part('rule', 'constructor', [0, 0], [1, 3]),
    'The rule “constructor” passed 33.3% of the videos that reached it, with nothing to measure before: −1,251',
  ],
  [part('rule', 'year', [1, 2], [0, 0], 4), 'Rule “Year”: nothing to measure now, against 50% before: +4'],
  [part('runs', null, [12, null], [1, null], -9), 'There was 1 run, against 12 before: −9'],
  [part('fetched', null, [100, 8], [90, 3], 7), 'A run fetched 30 videos on average, against 12.5 before: +7'],
  [
    part('write', null, [10_000, 10_000], [9997, 10_000], -3),
    '99.97% of the downloaded videos were written, against 100% before: −3',
  ],
])('part %# reads as a sentence', (one, sentence) => {
  expect(describePart(one, 'en')).toBe(sentence);
});

test.each(LANGUAGES)('in %s, every cause has its own sentence, with both measures and the change', (language) => {
  const sentences = CAUSES.map((cause) => describePart(part(cause, null, [7, 10], [3, 10]), language));
  for (const sentence of sentences) expect(sentence).toMatch(/(0\.3|30%).*(0\.7|70%).*−1,251$/);
  expect(new Set(sentences).size).toBe(CAUSES.length);
});

test('the change says which way it went', () => {
  const say = (previous_ingested_count, ingested_count, language = 'en') =>
    describeChange({ previous_ingested_count, ingested_count }, language);
  expect(say(267, 2)).toBe('Ingested videos fell by 265, from 267 to 2');
  expect(say(5, 5)).toBe('Ingested videos stayed at 5');
  expect(say(2, 1267, 'zh')).toBe('入库量增加 1,265 条，从 2 升至 1,267');
});
