import { axisX, axisY, barY, gridY, plot, ruleY, text } from '@observablehq/plot';
import { formatCompact } from '$lib/i18n/format';
import { sum, type Series } from './series';
import { labelEveryOf } from './axis-labels';

export const MARGINS = { marginTop: 20, marginRight: 12, marginBottom: 34, marginLeft: 44 };
const TOTAL_WIDTH = 36;

/** The width that one period gets. */
export const stepOf = (width: number, periodCount: number): number =>
  Math.max(width - MARGINS.marginLeft - MARGINS.marginRight, 1) / periodCount;

/** A ceiling, drawn as a line. A period whose total passes it is marked. */
export interface Limit {
  value: number;
  label: string;
  overLabel: string;
}

export const OVER_MARK = '▲';

interface Options {
  periods: string[];
  series: Series[];
  width: number;
  height: number;
  formatTick: (period: string) => string;
  /** The period that is not over, and the paint that marks it. */
  unfinished?: string;
  hatch: string;
  asOf?: string;
  revised: string[];
  limit?: Limit;
}

export function drawStackedBars(options: Options) {
  const { periods, series, width, height, formatTick, unfinished, hatch, asOf, revised, limit } = options;
  const parts = series.flatMap(({ color, values }) =>
    periods.map((period, index) => ({ period, color, value: values[index] ?? 0 })),
  );
  const step = stepOf(width, periods.length);
  const totals = periods.map((period, index) => {
    const value = sum(series.map(({ values }) => values[index] ?? 0));
    const total = value > 0 && step >= TOTAL_WIDTH ? formatCompact(value) : '';
    const isOver = limit !== undefined && value > limit.value;
    const caption = (isOver ? OVER_MARK : '') + total + (revised.includes(period) ? '*' : '');
    return { period, value, caption, color: isOver ? 'var(--bad)' : 'currentColor' };
  });
  const labelEvery = labelEveryOf(
    periods.map((period) => formatTick(period)),
    step,
  );
  const tickOf = (period: string) => formatTick(period) + (asOf && period === unfinished ? `\n${asOf}` : '');
  const labelled = periods.filter((_, index) => (periods.length - 1 - index) % labelEvery === 0);
  const bar = { x: 'period', y: 'value' };
  const wholeOnly = (tick: number) => (Number.isInteger(tick) ? formatCompact(tick) : '');

  return plot({
    width,
    height,
    ...MARGINS,
    style: { color: 'var(--muted)', fontFamily: 'inherit', fontSize: '12px', overflow: 'visible' },
    // Half the inner padding outside makes every period an equal share of the width, as the hover targets assume.
    x: { type: 'band', domain: periods, paddingInner: 0.4, paddingOuter: 0.2, round: false },
    y: { nice: 4, zero: true },
    color: { type: 'identity' },
    marks: [
      gridY({ ticks: 4, stroke: 'var(--border)', strokeOpacity: 1 }),
      axisY({ ticks: 4, tickSize: 0, label: null, tickFormat: wholeOnly }),
      axisX(labelled, { tickSize: 0, tickPadding: 10, label: null, tickFormat: tickOf }),
      barY(parts, { ...bar, fill: 'color' }),
      ruleY(limit ? [limit.value] : [], { stroke: 'var(--bad)', strokeWidth: 1.5, strokeDasharray: '5 4' }),
      text(totals, { ...bar, text: 'caption', dy: -9, fill: 'color', stroke: 'var(--surface)' }),
      barY(
        parts.filter(({ period }) => period === unfinished),
        { ...bar, fill: hatch },
      ),
    ],
  });
}
