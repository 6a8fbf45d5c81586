import { groupBy } from '../../../core/group-by.ts';
import { sumOf } from '../../../core/sum.ts';
import type { ClickHouse } from '../../../infra/clickhouse/clickhouse.ts';
import { onlyRow } from '../../../infra/postgres/database.ts';
import { statement } from '../../../infra/sql-files.ts';
import { COUNT_RULES, firstDayWithSteps } from '../../maintenance/step-retention.ts';
import { keysOfSet, narrow, type RunSet } from './scope.ts';

export interface Rule {
  stage_order: number;
  rule_id: string;
  rule_version: string;
}
export type TriedRule = Rule & { tried_count: number };
type Tally = TriedRule & { step_count: number; step_number_sum: number };

export const keyOfRule = (rule: Rule): string => JSON.stringify([rule.stage_order, rule.rule_id, rule.rule_version]);

const FROM_STEPS = statement('clickhouse', 'drill/rules-tried');
// An old report that has just arrived is not trimmed yet.
const FROM_REPORTS = `
  SELECT
    kept.1.1 AS stage_order, kept.1.2 AS rule_id, kept.1.3 AS rule_version,
    sum(kept.2) AS tried_count, sum(kept.3) AS step_count, sum(kept.4) AS step_number_sum
  FROM (
    SELECT if(is_trimmed, kept_rules, (\n${COUNT_RULES})) AS rules
    FROM report WHERE (run_id, report_id) IN runs LIMIT 1 BY report_id
  )
  ARRAY JOIN rules AS kept
  GROUP BY ALL`;

/** In processing order: a rule's place is where it usually stands among a candidate's steps. */
export async function readRulesTried(clickhouse: ClickHouse, runs: RunSet): Promise<TriedRule[]> {
  const first_day = await firstDayWithSteps(clickhouse);
  const hasExpired = first_day !== null && runs.range.from < first_day;
  const recent = keysOfSet(hasExpired ? narrow(runs, 'business_day >= {first_day: Date}', { first_day }) : runs);
  const tallies = await clickhouse.query<Tally>(`${recent.sql}\n${FROM_STEPS}`, recent.parameters);
  if (hasExpired) {
    const old = `WITH runs AS (SELECT run_id, report_id FROM ${runs.sql} AND business_day < {first_day: Date})`;
    tallies.push(...(await clickhouse.query<Tally>(`${old}\n${FROM_REPORTS}`, recent.parameters)));
  }
  return [...groupBy(tallies, keyOfRule)]
    .map(([key, ofRule]) => {
      const sum = (name: Exclude<keyof Tally, keyof Rule>) => sumOf(ofRule, (row) => row[name]);
      const { stage_order, rule_id, rule_version } = onlyRow(ofRule);
      const place = sum('step_number_sum') / sum('step_count');
      return { key, place, stage_order, rule_id, rule_version, tried_count: sum('tried_count') };
    })
    .sort((a, b) => a.stage_order - b.stage_order || a.place - b.place || (a.key < b.key ? -1 : 1));
}
