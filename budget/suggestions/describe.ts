import type { Suggestion } from '../../core/contracts/suggestions.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { nameSources } from '../overlap/name-sources.ts';
import type { Finding } from './findings.ts';
import { idsOf, type Plan } from './plan.ts';

/** Completes findings of the plan, for a page or the audit log. */
export async function describeFindings(db: Queryable, plan: Plan, findings: Finding[]): Promise<Suggestion[]> {
  const { writes, runs } = plan.evidence;
  const covers = findings.map(({ kind, source_id }) =>
    kind === 'covered' ? writes.bestCover(source_id, (id) => plan.kept.has(id)) : null,
  );
  const named = await nameSources(db, idsOf([...findings, ...covers.filter((cover) => cover !== null)]));

  return findings.map((finding, index) => {
    const { source_id } = finding;
    const { tasks_saved_30d, lost_count } = plan.total([finding]);
    const shown = { ...named(source_id), tasks_saved_30d, lost_count };
    if (finding.kind !== 'covered') return { ...finding, ...shown };

    const cover = covers[index];
    if (!cover) throw new Error(`${source_id} was chosen as covered, but has no cover`);
    const { written_count } = writes.of(source_id);
    const evidence = {
      run_count: runs.get(source_id)?.succeeded_run_count ?? 0,
      written_count,
      covered_count: written_count - lost_count,
      covered_by: { ...named(cover.source_id), ...cover },
    };
    return { ...finding, ...shown, evidence };
  });
}
