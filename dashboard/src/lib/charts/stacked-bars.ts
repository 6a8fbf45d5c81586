import { axisX, axisY, barY, gridY, plot } from '@observablehq/plot';
import { formatCompact } from '$lib/i18n/format';
import type { Series } from './series';

export const MARGINS = { marginTop: 10, marginRight: 0, marginBottom: 26, marginLeft: 44 };
const LABEL_WIDTH = 62;

interface Options {
  periods: string[];
  series: Series[];
  width: number;
  height: number;
  formatTick: (period: string) => string;
  /** The period that is not over, and the paint that marks it. */
  unfinished?: string;
  hatch: string;
}

export function drawStackedBars({ periods, series, width, height, formatTick, unfinished, hatch }: Options) {
  const parts = series.flatMap(({ color, values }) =>
    periods.map((period, index) => ({ period, color, value: values[index] ?? 0 })),
  );
  const labelEvery = Math.ceil((periods.length * LABEL_WIDTH) / Math.max(width - MARGINS.marginLeft, 1));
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
      axisX(labelled, { tickSize: 0, tickPadding: 10, label: null, tickFormat: formatTick }),
      barY(parts, { ...bar, fill: 'color' }),
      barY(
        parts.filter(({ period }) => period === unfinished),
        { ...bar, fill: hatch },
      ),
    ],
  });
}
