// The rules for figures, written from their definition and sharing no code with the product.
const STAGES = ['canonicalized', 'business_passed', 'downloaded', 'asset_written'];
const STAGE_COUNTS = ['canonical_count', 'business_pass_count', 'download_success_count', 'asset_write_count'];
const COUNTS = ['candidate_count', ...STAGE_COUNTS, 'ingested_count'];
const SINGAPORE = new Intl.DateTimeFormat('en-CA', { timeZone: 'Asia/Singapore' });

export const businessDayOf = (time) => SINGAPORE.format(new Date(time));

const stepsOf = (candidate, stage) => candidate.steps.filter((step) => step.stage === stage);
const passes = (candidate, stage) =>
  stepsOf(candidate, stage).length > 0 && stepsOf(candidate, stage).every((step) => step.result === 'pass');
const bytewise = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));

export function countingReports(reports) {
  const latest = new Map();
  for (const report of reports) {
    if (report.revision > (latest.get(report.run_id)?.revision ?? 0)) latest.set(report.run_id, report);
  }
  return [...latest.values()].filter((report) => report.status !== 'voided');
}

/** What a set of valid reports must add up to, in whatever order they came. */
export function modelOf(reports) {
  const current = countingReports(reports);

  const writes = current
    .flatMap((report) => (report.candidates ?? []).map((candidate) => ({ report, candidate })))
    .filter(({ candidate }) => passes(candidate, 'asset_written'))
    .map(({ report, candidate }) => ({
      ...report,
      candidate_id: candidate.candidate_id,
      video: candidate.url.slice(-11),
      at: Date.parse(stepsOf(candidate, 'asset_written')[0].processed_at),
    }))
    .sort(
      (a, b) =>
        a.at - b.at ||
        Date.parse(a.started_at) - Date.parse(b.started_at) ||
        bytewise(a.run_id, b.run_id) ||
        bytewise(a.candidate_id, b.candidate_id),
    );
  const primaries = [...new Map(writes.toReversed().map((write) => [write.package_id + write.video, write])).values()];

  const runs = current.map(({ run_id, package_id, source_id, started_at, counts, candidates = [] }) => ({
    run_id,
    package_id,
    source_id,
    business_day: businessDayOf(started_at),
    candidate_count: counts?.candidate_count ?? candidates.length,
    ...Object.fromEntries(
      STAGE_COUNTS.map((name, index) => [
        name,
        counts ? (counts[name] ?? null) : candidates.filter((candidate) => passes(candidate, STAGES[index])).length,
      ]),
    ),
    ingested_count: counts?.asset_write_count ?? primaries.filter((write) => write.run_id === run_id).length,
  }));

  /** The counts of the runs that have these values. */
  function sum(where) {
    const chosen = runs.filter((run) => Object.entries(where).every(([name, value]) => run[name] === value));
    const add = (name) =>
      chosen.some((run) => run[name] === null) ? null : chosen.reduce((total, run) => total + run[name], 0);
    return Object.fromEntries(COUNTS.map((name) => [name, add(name)]));
  }

  return { runs, primaries, sum, libraryTotal: new Set(writes.map((write) => write.video)).size };
}
