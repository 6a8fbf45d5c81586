// What an answer of Explain must hold, counted run by run from the model of the figures. It shares no code with the product.
import { expect } from 'vitest';
import { modelOf } from './figures-model.ts';

const FUNNEL = [
  'candidate_count',
  'canonical_count',
  'business_pass_count',
  'download_success_count',
  'asset_write_count',
];
const STAGES = ['canonicalized', 'rule', 'download', 'write'];
const add = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);

/** What one run adds to a cause's counts. It takes reports whose rules stop at the first rejection. */
function countsOf(run, { cause, rule_id }) {
  const steps = (run.candidates ?? []).flatMap((item) => item.steps).filter((step) => step.stage === 'business_passed');
  const funnel = FUNNEL.map((name) => run[name]);
  if (cause === 'runs') return [1, null];
  if (cause === 'fetched') return [run.candidate_count, 1];
  if (cause === 'already_in_package') return run.counts ? [0, 0] : [run.ingested_count, run.asset_write_count];
  if (cause === 'not_reported')
    return funnel.includes(null) ? [funnel[funnel.lastIndexOf(null) + 1], funnel[funnel.indexOf(null) - 1]] : [0, 0];
  if (rule_id !== null) {
    const own = steps.filter((step) => step.rule_id === rule_id);
    return [own.filter((step) => step.result === 'pass').length, own.length];
  }
  const [entered, passed] = funnel.slice(STAGES.indexOf(cause));
  const named = cause === 'rule' ? steps.filter((step) => step.result === 'reject' && step.rule_id).length : 0;
  return entered === null || passed === null ? [0, 0] : [passed + named, entered];
}

/** `reports` are those of the packages that the answer covers. */
export function expectExplanationOfModel(answer, reports) {
  const latest = new Map(reports.toSorted((a, b) => a.revision - b.revision).map((item) => [item.run_id, item]));
  const all = modelOf(reports).runs.map((run) => ({ ...latest.get(run.run_id), ...run }));
  const runsOf = ({ from, to, until }, where) =>
    all.filter(
      (run) =>
        from <= run.business_day &&
        run.business_day <= to &&
        (!until || Date.parse(run.started_at) <= Date.parse(until)) &&
        Object.entries(where).every(([name, value]) => run[name] === value),
    );
  const ingested = (range, where) => add(runsOf(range, where), (run) => run.ingested_count);
  const measured = (part, where) =>
    Object.fromEntries(
      Object.entries({ before: answer.compare, now: answer }).map(([name, range]) => {
        const [count, whole] = [0, 1].map((at) => add(runsOf(range, where), (run) => countsOf(run, part)[at]));
        return [name, { count, out_of: part.cause === 'runs' ? null : whole }];
      }),
    );

  const [before, now] = [ingested(answer.compare, {}), ingested(answer, {})];
  expect(answer).toMatchObject({ previous_ingested_count: before, ingested_count: now, change: now - before });
  expect(add(answer.parts, (part) => part.change)).toBe(now - before);
  for (const package_id of new Set(all.map((run) => run.package_id))) {
    const change = ingested(answer, { package_id }) - ingested(answer.compare, { package_id });
    expect(add(answer.parts, (part) => (part.package_id === package_id ? part.change : 0))).toBe(change);
  }
  const sizes = answer.parts.map((part) => Math.abs(part.change));
  expect(sizes).toEqual(sizes.toSorted((a, b) => b - a));
  for (const part of answer.parts) {
    const { package_id, before, now } = part;
    expect(part).toMatchObject(measured(part, { package_id }));
    for (const source of part.sources) expect(source).toMatchObject(measured(part, { source_id: source.source_id }));
    const rise = now.count * (before.out_of ?? 1) - before.count * (now.out_of ?? 1);
    if (part.cause !== 'not_reported') expect(Math.sign(part.change)).toBe(Math.sign(rise));
  }
}
