import { FIRST_BUSINESS_DAY, startOfDay } from '../calendar.ts';
import { MINUTE } from '../clock.ts';
import { assetKeyOf } from '../platforms/index.ts';
import { STAGES, type SourceType } from '../vocabulary.ts';
import { countRun, stagesPassed } from './funnel.ts';
import type { Candidate, ReportHead, RunReport } from './run-report.ts';
import { STAGES_PASSED } from './stages.ts';

export interface ReportFault<Code extends string = string> {
  code: Code;
  detail: string;
  /** The values in `detail`, for a page to word in its reader's language. */
  facts?: Record<string, string | number>;
}

export type QualityCode =
  | 'STAGE_SKIPPED'
  | 'COUNTS_GROW'
  | 'NO_CONTENT_URL'
  | 'STARTS_IN_FUTURE'
  | 'TIME_OUT_OF_RANGE'
  | 'LEASED_TO_OTHER_SOURCE';

type OwnershipCode = 'NO_PACKAGE' | 'UNKNOWN_SOURCE' | 'SOURCE_OF_OTHER_PACKAGE';

export interface SourceOwnership {
  package_id: string;
  source_type: SourceType;
  source_id: string;
}

const ALLOWED_CLOCK_SKEW = 5 * MINUTE;
const EARLIEST_TIME = startOfDay(FIRST_BUSINESS_DAY).getTime();
const STORABLE_YEARS = { from: '1901', before: '2299' };

/** Whether the warehouse's time columns can hold this ISO time. */
export const isStorableTime = (time: string): boolean => time >= STORABLE_YEARS.from && time < STORABLE_YEARS.before;

/** Crawlers send placeholders such as 0001-01-01 for a time that they do not know. */
export const storableMilliseconds = (time: string | null | undefined): number | null =>
  time && isStorableTime(time) ? Date.parse(time) : null;

/** Why a well-formed report cannot be true, or null. The scheduler and the warehouse both go by this. */
export function findQualityFault(
  report: ReportHead & { contentFault: ReportFault<QualityCode> | null },
  receivedAt: Date,
  lease: Pick<SourceOwnership, 'source_id'> | undefined,
): ReportFault<QualityCode> | null {
  const startedAt = Date.parse(report.started_at);
  if (startedAt > receivedAt.getTime() + ALLOWED_CLOCK_SKEW) {
    const detail = `started_at ${report.started_at} is over 5 minutes after receipt`;
    return { code: 'STARTS_IN_FUTURE', detail, facts: { started_at: report.started_at } };
  }
  if (startedAt < EARLIEST_TIME) {
    const detail = `started_at ${report.started_at} is before ${FIRST_BUSINESS_DAY}`;
    return { code: 'TIME_OUT_OF_RANGE', detail, facts: { started_at: report.started_at } };
  }
  if (lease && lease.source_id !== report.source_id) {
    return { code: 'LEASED_TO_OTHER_SOURCE', detail: `This run was leased for source ${lease.source_id}` };
  }
  return report.contentFault;
}

/** The faults that a report has whenever and however it arrives. */
export function findContentFault(report: RunReport): ReportFault<QualityCode> | null {
  for (const candidate of report.candidates ?? []) {
    const fault = findCandidateFault(candidate);
    if (!fault) continue;
    const { candidate_id } = candidate;
    return { ...fault, detail: `Candidate ${candidate_id}: ${fault.detail}`, facts: { candidate_id, ...fault.facts } };
  }
  return report.counts ? findGrowingCount(report) : null;
}

function findCandidateFault(candidate: Candidate): ReportFault<QualityCode> | null {
  const passed = stagesPassed(candidate);
  for (const { stage, processed_at } of candidate.steps) {
    if (STAGES.indexOf(stage) > passed) {
      const facts = { stage, skipped_stage: String(STAGES[passed]) };
      return { code: 'STAGE_SKIPPED', detail: `has a ${stage} step but did not pass ${facts.skipped_stage}`, facts };
    }
    if (!isStorableTime(processed_at)) {
      return { code: 'TIME_OUT_OF_RANGE', detail: `processed_at is ${processed_at}`, facts: { processed_at } };
    }
  }
  if (passed >= STAGES_PASSED.canonicalized && assetKeyOf(candidate.url) === null) {
    return { code: 'NO_CONTENT_URL', detail: 'passed canonicalized, but its url is not the address of a video' };
  }
  return null;
}

function findGrowingCount(report: RunReport): ReportFault<QualityCode> | null {
  let previous = { name: '', count: Infinity };
  for (const [name, count] of Object.entries<number | null>({ ...countRun(report) })) {
    if (count === null) continue;
    if (count > previous.count) {
      const facts = { figure: name, count, earlier_figure: previous.name, earlier_count: previous.count };
      return { code: 'COUNTS_GROW', detail: `${name} ${count} exceeds ${previous.name} ${previous.count}`, facts };
    }
    previous = { name, count };
  }
  return null;
}

/** Why a report belongs to no package, or null. `source` is what the catalog knows under the report's `source_id`. */
export function findOwnershipFault(
  report: ReportHead,
  source: SourceOwnership | undefined,
): ReportFault<OwnershipCode> | null {
  if (!report.package_id) return { code: 'NO_PACKAGE', detail: 'The report has no package_id' };
  if (source?.source_type !== report.source_type) {
    return { code: 'UNKNOWN_SOURCE', detail: `There is no ${report.source_type} ${report.source_id}` };
  }
  if (source.package_id !== report.package_id) {
    return { code: 'SOURCE_OF_OTHER_PACKAGE', detail: `The source belongs to package ${source.package_id}` };
  }
  return null;
}
