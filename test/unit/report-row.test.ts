import { expect, test } from 'vitest';
import { readReport } from '../../infra/log/read-report.ts';
import { toReportRow } from '../../warehouse/write/report-row.ts';

const run = {
  run_id: 'r-1',
  revision: 2,
  package_id: 'p',
  source_type: 'query',
  source_id: 's',
  status: 'filtered',
  started_at: '2026-12-20T09:00:00+08:00',
};
const candidate = {
  candidate_id: 'c',
  url: 'https://youtu.be/aaaaaaaaaaa',
  title: '扣篮 "10"',
  published_at: '0001-01-01T00:00:00Z',
  fetched_at: '2026-12-20T01:00:00Z',
  steps: [
    { stage: 'canonicalized', result: 'pass', processed_at: '2026-12-20T09:00:10+08:00' },
    { stage: 'business_passed', result: 'pass', rule_id: 'quality', processed_at: '2026-12-20T01:00:11.123456Z' },
  ],
};

const idOf = (report) =>
  toReportRow(readReport(Buffer.from(JSON.stringify(report))).report, { package_id: 'p' }, {}).report_id;

// With another id, a report that is stored already would be held as a conflict when it is sent again.
test('a report has the id under which earlier releases stored it', () => {
  const listed = { ...run, finished_at: '2026-12-20T09:02:00.5+08:00', candidates: [candidate] };
  expect(idOf(listed)).toBe('2377258965229736696');
  expect(idOf({ ...run, counts: { candidate_count: 3, asset_write_count: 1 } })).toBe('8917870596766308354');
});
