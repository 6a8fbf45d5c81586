import type { HeldReport } from '$core/contracts/queues';
import { formatTime } from '$lib/i18n/format';
import { wordFor } from '$lib/i18n/word-for';
import { describeFault, faultPlaces } from '$lib/messages/faults';
import { stages } from '$lib/messages/funnel';
import { heldDetails, heldExplanations } from '$lib/messages/queues';
import { stepStages } from '$lib/messages/videos';

/** Why a report is held, in the user's language. One that came without facts gets what holds for its reason. */
export function describeHold({ reason_code, facts, source, leased_source }: HeldReport): string {
  const { candidate_id: candidate = '', stage, skipped_stage, figure, earlier_figure, fault, field } = facts;
  const { count = 0, earlier_count = 0, started_at, processed_at } = facts;
  if (figure) {
    const earlier = wordFor(stages, String(earlier_figure));
    return heldDetails.grows({ figure: wordFor(stages, String(figure)), count, earlier, earlier_count });
  }
  if (stage) {
    const skipped = wordFor(stepStages, String(skipped_stage));
    return heldDetails.skips({ candidate, stage: wordFor(stepStages, String(stage)), skipped });
  }
  if (processed_at) return heldDetails.stepTime({ candidate, time: processed_at });
  if (candidate) return heldDetails.noUrl({ candidate });
  if (started_at && reason_code === 'STARTS_IN_FUTURE') return heldDetails.early({ time: formatTime(`${started_at}`) });
  if (started_at) return heldDetails.ancient({ time: started_at });
  if (leased_source && reason_code === 'LEASED_TO_OTHER_SOURCE')
    return heldDetails.leased({ name: leased_source.name });
  if (source && reason_code === 'SOURCE_OF_OTHER_PACKAGE') return heldDetails.owner({ name: source.package.name });
  // A report's field goes by its own name, not by the label that a form would give it.
  const shape = fault && describeFault({ code: String(fault), values: facts });
  if (shape) return field ? faultPlaces.field({ field, fault: shape }) : shape;
  return wordFor(heldExplanations, reason_code);
}
