import { expect, test } from 'vitest';
import { judgeAlert } from '../../core/alert-rule.ts';
import { lastDayDue, nextDueTime } from '../../core/subscription-schedule.ts';
import { readConfig } from '../../server/wiring/config.ts';

const sample = (value, candidate_count = 1000) => ({ value, candidate_count, run_count: value === 0 ? 0 : 1 });
const fall = { type: 'fall', measure: 'ingested_count', percent: 50 };

test.each([
  ['half the usual', 50, [90, 110, 100, 100], 'met'],
  ['just over half', 51, [90, 110, 100, 100], 'not_met'],
  ['one outlier among the earlier weeks', 80, [100, 100, 100, 9000], 'not_met'],
  ['a young package', 40, [0, 0, 100, 100], 'met'],
  ['one earlier week', 1, [0, 0, 0, 100], 'no_history'],
  ['tiny numbers', 0, [19, 19, 19, 19], 'too_few'],
  ['an unreported stage', null, [100, 100, 100, 100], 'not_reported'],
])('a fall: %s', (_, value, earlier, verdict) => {
  const weeks = earlier.map((past) => sample(past));
  expect(judgeAlert(fall, sample(value), weeks, null).verdict).toBe(verdict);
});

test('a lasting fall does not become the usual', () => {
  expect(judgeAlert(fall, sample(30), Array(4).fill(sample(30)), { usual: 100 }).verdict).toBe('met');
});

test('a rate needs enough candidates, and a threshold is not met at its value', () => {
  const rule = { type: 'below', measure: 'ingest_rate', threshold: 0.1 };
  const verdicts = [sample(0.05, 99), sample(0.05, 100), sample(0.1)].map(
    (now) => judgeAlert(rule, now, [], null).verdict,
  );
  expect(verdicts).toEqual(['too_few', 'met', 'not_met']);
});

test("a weekly digest covers the days before its weekday, by Singapore's clock", () => {
  const timing = { rule: { type: 'digest', period: 'week', weekday: 1 }, hour: 3 };
  const monday = new Date('2026-03-15T19:00:00Z');
  expect(nextDueTime(timing, new Date(monday - 1), null)).toEqual(monday);
  expect([lastDayDue(timing, new Date(monday - 1)), lastDayDue(timing, monday)]).toEqual(['2026-03-08', '2026-03-15']);
});

test('mail is off unless all its variables are set, and no error repeats the password', () => {
  const env = {
    SMTP_URL: 'smtps://u:secret@mail.test',
    SMTP_FROM: 'a@mail.test',
    SMTP_ALLOWED_RECIPIENTS: 'Mail.test, b@c.test',
  };
  expect(readConfig({}).mail).toBeUndefined();
  expect(readConfig(env).mail.allowedRecipients).toEqual(['mail.test', 'b@c.test']);
  expect(() => readConfig({ SMTP_URL: env.SMTP_URL })).toThrow(
    'E-mail also needs SMTP_FROM and SMTP_ALLOWED_RECIPIENTS.',
  );
  for (const SMTP_URL of ['smtps://u:1/secret@mail.test', 'smtp://u:secret%@mail.test', 'http://u:secret@mail.test'])
    expect(() => readConfig({ ...env, SMTP_URL })).toThrow(/^SMTP_URL must be like (?!.*secret)/);
});
