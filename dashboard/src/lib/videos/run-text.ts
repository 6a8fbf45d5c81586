import type { TaskRun } from '$core/contracts/runs';
import { DASH } from '$lib/i18n/format';
import { decisions } from '$lib/messages/runs';
import { periodName } from '$lib/messages/vocabulary';

export const periodOfRun = ({ schedule_period_before: days }: TaskRun): string =>
  days === null ? DASH : periodName(days);

export const decisionOfRun = ({ frequency_decision: decision, schedule_period_after: days }: TaskRun): string =>
  decision === null || days === null ? DASH : decisions[decision]({ period: periodName(days) });
