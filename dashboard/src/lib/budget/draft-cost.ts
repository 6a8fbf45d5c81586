import type { PackageForecast } from '$core/contracts/forecast';
import { joinSentences } from '$lib/i18n/join-sentences';
import { forecast as text } from '$lib/messages/forecast';
import { platforms } from '$lib/messages/vocabulary';

/** What publishing does to the tasks, in sentences, with the tone that it deserves. Null when it does nothing. */
export function draftCostOf(forecast: PackageForecast) {
  const { added_task_count: added = 0, removed_task_count: removed = 0 } = forecast.draft ?? {};
  if (added + removed === 0) return null;

  const overruns = forecast.platforms
    .filter((one) => one.over_budget_day_count_with_draft > one.over_budget_day_count)
    .map(({ platform, over_budget_day_count: before, over_budget_day_count_with_draft: after }) =>
      text.draftOverruns({ platform: platforms[platform](), before, after }),
    );
  const sentences = [text.draftAdds({ added }), ...(removed > 0 ? [text.draftRemoves({ removed })] : []), ...overruns];
  return { added, text: joinSentences(sentences), tone: overruns.length > 0 ? 'warn' : 'accent' } as const;
}
