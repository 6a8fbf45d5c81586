import { areaY, axisX, axisY, dot, gridY, lineY, plot } from '@observablehq/plot';
import { labelEveryOf } from './axis-labels';
import { MARGINS } from './stacked-bars';

const ROOM_FOR_DOTS = 22;

export const LINE_COLOR = 'var(--series-0)';

export interface TrendPoint {
  /** As `EventMarkers` names a period. */
  period: string;
  tick: string;
  title: string;
  /** Null leaves a gap in the line. */
  value: number | null;
  /** Why the period is not a whole one, if it is not. */
  caveat?: string | undefined;
  previous?: { title: string; value: number | null } | undefined;
}

interface Options {
  points: TrendPoint[];
  width: number;
  height: number;
  step: number;
  formatAxis: (value: number) => string;
}

export function drawTrendLine({ points, width, height, step, formatAxis }: Options) {
  const marks = points.map(({ value, caveat, previous }, x) => ({
    x,
    value: value ?? NaN,
    whole: caveat ? NaN : (value ?? NaN),
    previous: previous?.value ?? NaN,
  }));
  // Between two gaps a value has no line, so it needs a dot however close the points are.
  const dotted = (y: 'whole' | 'previous', always = false) =>
    marks.filter(({ x }) => always || [x - 1, x + 1].every((beside) => Number.isNaN(marks[beside]?.[y] ?? NaN)));
  const labelEvery = labelEveryOf(
    points.map(({ tick }) => tick),
    step,
  );
  const labelled = marks.map(({ x }) => x).filter((x) => (points.length - 1 - x) % labelEvery === 0);
  const top = Math.max(...marks.flatMap(({ value, previous }) => [value || 0, previous || 0]));
  const line = { x: 'x', stroke: LINE_COLOR, strokeWidth: 2 };

  return plot({
    width,
    height,
    ...MARGINS,
    style: { color: 'var(--muted)', fontFamily: 'inherit', fontSize: '12px', overflow: 'visible' },
    x: { type: 'linear', domain: [-0.5, points.length - 0.5] },
    y: { domain: [0, top || 1], nice: 4 },
    marks: [
      gridY({ ticks: 4, stroke: 'var(--border)', strokeOpacity: 1 }),
      axisY({ ticks: 4, tickSize: 0, label: null, tickFormat: formatAxis }),
      axisX(labelled, { tickSize: 0, tickPadding: 10, label: null, tickFormat: (x: number) => points[x]?.tick }),
      areaY(marks, { x: 'x', y1: 0, y2: 'whole', fill: LINE_COLOR, fillOpacity: 0.1 }),
      lineY(marks, { x: 'x', y: 'previous', stroke: 'var(--muted)', strokeOpacity: 0.8, strokeDasharray: '5 4' }),
      dot(dotted('previous'), { x: 'x', y: 'previous', r: 2.5, fill: 'var(--muted)' }),
      // The solid line covers this one, except on the way to a period that is not whole.
      lineY(marks, { ...line, y: 'value', strokeDasharray: '0.1 5' }),
      lineY(marks, { ...line, y: 'whole' }),
      dot(dotted('whole', step >= ROOM_FOR_DOTS), { x: 'x', y: 'whole', r: 3, fill: LINE_COLOR }),
      dot(
        marks.filter(({ x }) => points[x]?.caveat),
        { ...line, y: 'value', r: 4, fill: 'var(--surface)' },
      ),
    ],
  });
}
