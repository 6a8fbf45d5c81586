import type { ChartEvent, FiguresEvent } from '../../../../core/contracts/events.ts';

/** What a marker stands for: the events of one period, or of several that lie too close to have one each. */
export interface Marker {
  period: string;
  x: number;
  events: ChartEvent[];
}

export const MARKER_WIDTH = 24;

const isHour = (period: string) => period.length > 10;
/** A period is named by its month, its first day or its first moment. */
const startOf = (period: string) => Date.parse(isHour(period) ? period : `${`${period}-01`.slice(0, 10)}T00:00+08:00`);

/** A change to a day's figures may be made weeks later, and is marked where that day begins. */
function indexOf(event: ChartEvent, starts: number[]): number {
  const time = startOf('packages' in event ? event.business_day : event.occurred_at);
  return starts.findLastIndex((start) => start <= time);
}

/** `events` are in order, and none is after the last period. `xOf` gives the middle of a period, in pixels. */
export function placeMarkers(events: ChartEvent[], periods: string[], xOf: (index: number) => number): Marker[] {
  const starts = periods.map(startOf);
  const placed = events.map((event) => ({ event, index: indexOf(event, starts) })).sort((a, b) => a.index - b.index);
  const markers: Marker[] = [];
  for (const { event, index } of placed) {
    const [period, last] = [periods[index], markers.at(-1)];
    if (period === undefined) continue;
    if (last && xOf(index) - last.x < MARKER_WIDTH) last.events.push(event);
    else markers.push({ period, x: xOf(index), events: [event] });
  }
  return markers;
}

export const isRevision = (event: ChartEvent): event is FiguresEvent => 'change' in event && event.change !== null;

/** The periods that hold a revised day. A revision names no hour. */
export function revisedPeriods(events: ChartEvent[], periods: string[]): string[] {
  const starts = periods.map(startOf);
  const revised = new Set(events.filter(isRevision).map((event) => indexOf(event, starts)));
  return periods.filter((period, index) => revised.has(index) && !isHour(period));
}
