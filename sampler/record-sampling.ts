import { toBusinessTime } from '../core/business-day.ts';
import type { Judgement, RobotsCopy } from './contracts/judgement.ts';
import type { DomainRule } from './contracts/sampler.ts';
import type { SamplerContext } from './context.ts';
import { publishRule } from './publish-rule.ts';
import { addToHistory, historyOf } from './tables/history.ts';
import { saveRobots } from './tables/robots.ts';
import { lockRule } from './tables/rules.ts';
import { inChange } from './tables/tally.ts';
import { finishTask, type LeasedTask } from './tables/tasks.ts';
import { weighSampling } from './weigh-sampling.ts';

// A crash usually comes from something that the site sent, and a site that answered but cannot be read is `partial`.
const JUDGE_FAILED = {
  verdict: 'partial',
  reason_code: 'judge_failed',
  language: null,
  ratio: null,
  render_count: 0,
} as const;

/** Ends a task with its verdict, history and callback in one transaction. Null stands for a judge that kept crashing. */
export function recordSampling(
  context: SamplerContext,
  task: LeasedTask,
  sampling: { judgement: Judgement; robots: RobotsCopy } | null,
): Promise<void> {
  const { domain } = task;
  const { verdict, reason_code, language, ratio, render_count } = sampling?.judgement ?? JUDGE_FAILED;

  return inChange(context.db, context.clock.now(), async (change) => {
    const { tx, now, count } = change;
    const before = await lockRule(change, domain);
    const cause = await finishTask(change, task);
    if (!cause) return;

    const history = await historyOf(tx, domain);
    const { effect, drift, failureCount, nextCheckInMs } = weighSampling(
      before,
      history,
      sampling?.judgement ?? null,
      now,
    );
    const at = toBusinessTime(now);
    const found = {
      base_verdict: verdict,
      reason_code,
      language,
      ratio,
      judged_at: at,
      evidence: sampling?.judgement ?? null,
    };
    const standing: DomainRule | undefined = effect === 'held' || effect === 'ignored' ? before : undefined;
    const draft = {
      domain,
      hint: before?.hint ?? null,
      overrule: before?.overrule ?? null,
      ...(standing ?? found),
      failure_count: failureCount,
      next_check_at: toBusinessTime(now.getTime() + nextCheckInMs),
      exported_at: effect === 'exported' ? (before?.exported_at ?? at) : null,
    };
    await publishRule(context, change, before, draft, { isAwaited: cause.kind === 'signal' });
    await addToHistory(change, domain, {
      ...cause,
      sampled_at: at,
      verdict,
      reason_code,
      ratio,
      drift,
      render_count,
      effect,
    });
    if (sampling) await saveRobots(tx, domain, sampling.robots);

    // Each domain counts once in the export rate: by how its first run of samplings ended.
    const isFirstOutcome =
      (before?.base_verdict ?? 'unknown') === 'unknown' && !history.some((entry) => entry.effect === 'exported');
    if (isFirstOutcome && verdict !== 'unknown') count('decided');
    if (isFirstOutcome && effect === 'exported') count('exported');
  });
}
