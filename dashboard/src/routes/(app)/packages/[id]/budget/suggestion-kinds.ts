import type { DayRange } from '$core/calendar';
import type { Suggestion, SuggestionKind } from '$core/contracts/suggestions';
import { formatDay, formatShare } from '$lib/i18n/format';
import { budget } from '$lib/messages/budget';
import { reasonName, ruleName } from '$lib/messages/rules';
import { evidence as text, suggestions } from '$lib/messages/suggestions';

export const PAUSED_KINDS = ['covered', 'barren', 'rejected'] as const satisfies SuggestionKind[];
export const KINDS = [...PAUSED_KINDS, 'saturated'] as const;

export const KIND_COLORS: Record<SuggestionKind, string> = {
  covered: 'var(--series-2)',
  barren: 'var(--series-6)',
  rejected: 'var(--series-3)',
  saturated: 'var(--series-4)',
};

/** A period seldom divides 30 days, so the server's counts of tasks have fractions. */
export const wholeTasks = (tasks: number): number => Math.round(Math.abs(tasks));

export const describeRange = ({ from, to }: DayRange): string =>
  budget.dayRange({ from: formatDay(from), to: formatDay(to) });

export function describeTasks(saved: number): string {
  if (saved === 0) return suggestions.noTasks();
  return suggestions[saved > 0 ? 'saves' : 'adds']({ count: wholeTasks(saved) });
}

/** The evidence as a sentence, and as a part of a whole for its picture. */
export function explain({ kind, evidence }: Suggestion) {
  const runs = evidence.run_count;
  if (kind === 'covered') {
    const { written_count: written, covered_count: covered, covered_by } = evidence;
    const sentence = text.covered({ runs, written, covered, cover: covered_by.label, shared: covered_by.shared_count });
    return {
      sentence,
      part: covered,
      whole: written,
      caption: text.coveredPart({ share: formatShare(covered, written) }),
    };
  }

  const whole = evidence.candidate_count;
  const facts = { runs, since: formatDay(evidence.since), candidates: whole };
  if (kind === 'barren') return { sentence: text.barren(facts), part: 0, whole, caption: text.barrenPart() };
  if (kind === 'rejected') {
    const part = evidence.rejected_count;
    const names = { rule: ruleName(evidence.rule_id), reason: reasonName(evidence.reason_code) };
    const sentence = text.rejected({ ...facts, ...names, rejected: part });
    return { sentence, part, whole, caption: text.rejectedPart({ share: formatShare(part, whole) }) };
  }
  const part = evidence.new_count;
  const sentence = text.saturated({ ...facts, limit: evidence.listing_limit, fresh: part });
  return { sentence, part, whole, caption: text.saturatedPart({ share: formatShare(part, whole) }) };
}
