import type { SuggestionTotal } from '../../core/contracts/suggestions.ts';
import { sumOf } from '../../core/sum.ts';
import { chooseCovered } from './choose-covered.ts';
import type { Evidence } from './evidence.ts';
import { findFruitless, findSaturated, pausing, type Finding } from './findings.ts';
import type { Roster, ScheduledSource } from './roster.ts';
import { FEWEST_RUNS } from './thresholds.ts';

/** All the suggestions of a package. They are made together, because what one loses depends on the others. */
export interface Plan {
  evidence: Evidence;
  running: ScheduledSource[];
  findings: Finding[];
  /** The sources that still run once every suggestion is applied. */
  kept: Set<string>;
  /** What these suggestions save and lose, if all the others are applied too. */
  total(findings: Finding[]): SuggestionTotal;
}

export const idsOf = (sources: { source_id: string }[]): string[] => sources.map((source) => source.source_id);

export const roundTasks = (tasks: number): number => Math.round(tasks * 100) / 100;

export function makePlan(evidence: Evidence, roster: Roster, now: Date): Plan {
  const { writes } = evidence;
  const running = roster.sources.filter((source) => source.is_running);
  const fruitless = running.flatMap((source) => findFruitless(source, evidence) ?? []);
  const stopped = new Set(idsOf([...fruitless, ...roster.sources.filter((source) => !source.is_running)]));
  const fruitful = running.filter((source) => !stopped.has(source.source_id));

  const candidates = idsOf(candidatesAmong(fruitful, evidence));
  const covered = new Set(chooseCovered({ writes, running: new Set(idsOf(fruitful)), stopped, candidates }));
  const others = fruitful.flatMap((source): Finding | never[] =>
    covered.has(source.source_id)
      ? { ...pausing(source), kind: 'covered' }
      : (findSaturated(source, evidence, roster, now) ?? []),
  );

  const kept = new Set(idsOf(fruitful).filter((id) => !covered.has(id)));
  const keptWriters = writes.countWritersAmong(kept);
  const lostBy = ({ source_id }: Finding) => [...writes.setsOf(source_id).filter((set) => keptWriters[set] === 0)];
  const total = (findings: Finding[]) => ({
    source_count: findings.length,
    tasks_saved_30d: roundTasks(sumOf(findings, (finding) => finding.tasks_saved_30d)),
    lost_count: writes.countVideos(new Set(findings.flatMap(lostBy))),
  });
  return { evidence, running, findings: [...fruitless, ...others], kept, total };
}

/** Those whose writes are all known, the fewest videos for a task first. Of equals, the older source stays. */
function candidatesAmong(sources: ScheduledSource[], { runs, writes }: Evidence): { source_id: string }[] {
  return sources
    .filter(({ source_id }) => {
      const counts = runs.get(source_id);
      return counts && counts.succeeded_run_count >= FEWEST_RUNS && counts.uncompared_write_count === 0;
    })
    .map(({ source_id, schedule_period }) => ({
      source_id,
      worth: writes.of(source_id).written_count * schedule_period,
    }))
    .sort((a, b) => a.worth - b.worth || (a.source_id < b.source_id ? 1 : -1));
}
