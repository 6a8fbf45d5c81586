import type { DayRange } from '$core/calendar';
import type { ApplySuggestions, StaleSuggestion, Suggestion, SuggestionTotal } from '$core/contracts/suggestions';
import type { Action } from '$lib/api/action.svelte';
import { api, ApiError } from '$lib/api/client';
import { refreshAll } from '$lib/api/resource.svelte';
import { applying, staleReasons } from '$lib/messages/suggestions';
import { periodName } from '$lib/messages/vocabulary';
import type { Question } from '$lib/ui/confirm.svelte';
import { describeRange, wholeTasks } from './suggestion-kinds';

/** What a button asks, sends and reports. It sends what it showed, and the server refuses to do anything else. */
export interface Offer {
  question: Question;
  body: ApplySuggestions;
  done: string;
}

const pauseEffect = (total: Omit<SuggestionTotal, 'source_count'>, range: DayRange) =>
  applying.pauseEffect({
    tasks: wholeTasks(total.tasks_saved_30d),
    lost: total.lost_count,
    range: describeRange(range),
  });

export function offerOne(suggestion: Suggestion, range: DayRange): Offer {
  const { source_id, kind, lost_count, action, label: name } = suggestion;
  const body = { suggestions: [{ source_id, kind, lost_count, action }] };
  if (action.type === 'pause') {
    const question = {
      title: applying.pauseQuestion({ name }),
      effect: pauseEffect(suggestion, range),
      verb: applying.pause(),
    };
    return { question, body, done: applying.paused({ count: 1 }) };
  }
  if (action.type === 'speed_up') {
    const [from, to] = [periodName(suggestion.schedule_period), periodName(action.schedule_period)];
    const effect = applying.speedUpEffect({ from, to, tasks: wholeTasks(suggestion.tasks_saved_30d) });
    const question = { title: applying.speedUpQuestion({ name }), effect, verb: applying.speedUp({ period: to }) };
    return { question, body, done: applying.spedUp() };
  }
  const limit = action.listing_limit;
  const question = {
    title: applying.raiseQuestion(),
    effect: applying.raiseEffect({ limit }),
    verb: applying.raise({ limit }),
  };
  return { question, body, done: applying.raised() };
}

export function offerPausingAll(
  kind: Suggestion['kind'],
  total: SuggestionTotal & { fingerprint: string },
  range: DayRange,
): Offer {
  const { source_count: count, lost_count, fingerprint } = total;
  return {
    question: {
      title: applying.pauseAllQuestion({ count }),
      effect: pauseEffect(total, range),
      verb: applying.pauseAll({ count }),
    },
    body: { all: { kind, source_count: count, lost_count, fingerprint } },
    done: applying.paused({ count }),
  };
}

async function explainStale(error: unknown): Promise<never> {
  if (!(error instanceof ApiError) || error.code !== 'SUGGESTION_STALE') throw error;
  const [first] = (error.details as { stale: StaleSuggestion[] }).stale;
  await refreshAll();
  throw new Error(applying.stale({ reason: staleReasons[first?.reason ?? 'LIST_CHANGED']() }));
}

export const accept = (action: Action, packageId: string, { question, body, done }: Offer): Promise<boolean> =>
  action.run({
    confirm: question,
    call: () =>
      api
        .post('/strategy-packages/{package_id}/suggestions:apply', { path: { package_id: packageId }, body })
        .catch(explainStale),
    done: () => done,
  });
