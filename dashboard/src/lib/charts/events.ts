import type { ChartEvent, EventsQuery } from '$core/contracts/events';
import { api } from '$lib/api/client';
import { DRILL_DOWN, Resource } from '$lib/api/resource.svelte';

export interface ChartEvents {
  readonly items: ChartEvent[];
  readonly isTruncated: boolean;
}

/** The events of a chart's days, kept fresh. There are none while `ask` gives null, or a new answer is on its way. */
export function watchEvents(ask: () => EventsQuery | null): ChartEvents {
  const events = new Resource(() => {
    const query = ask();
    return query && api.endpoint('/events', { query });
  }, DRILL_DOWN);
  return {
    get items() {
      return (!events.outdated && events.data?.items) || [];
    },
    get isTruncated() {
      return !events.outdated && events.data?.is_truncated === true;
    },
  };
}

/** The days of a chart by day or by hour; null while it has no periods. */
export function daysOfPeriods(periods: string[] = []): { from: string; to: string } | null {
  const [from, to] = [periods[0], periods.at(-1)];
  return from && to ? { from: from.slice(0, 10), to: to.slice(0, 10) } : null;
}
