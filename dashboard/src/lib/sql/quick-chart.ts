import { axisX, axisY, barY, dot, gridY, lineY, plot, ruleY } from '@observablehq/plot';
import type { SqlChart } from '$core/contracts/sql';
import { labelEveryOf, longestOf } from '$lib/charts/axis-labels';
import { formatCompact } from '$lib/i18n/format';
import type { ResultColumn } from './result';

export const MAX_CHART_ROWS = 2000;
export const MAX_CHART_SERIES = 8;
const MAX_LABEL_CHARACTERS = 20;
const LINE_HEIGHT = 13;
const MARGIN_LEFT = 52;
const MARGIN_BOTTOM = 30;

export interface Axes {
  x: ResultColumn;
  y: ResultColumn;
  by?: ResultColumn;
}

interface Point {
  label: string;
  position: number | null;
  value: number | null;
  color: string;
  tip: string;
}

/** The first rows as points, and the colour of each group. */
export function pointsOf({ x, y, by }: Axes, rowCount: number): { points: Point[]; colors: Map<string, string> } {
  const colors = new Map<string, string>();
  const points: Point[] = [];
  for (let row = 0; row < Math.min(rowCount, MAX_CHART_ROWS); row += 1) {
    const group = by ? (by.textAt(row) ?? 'NULL') : y.name;
    if (!colors.has(group) && colors.size < MAX_CHART_SERIES) colors.set(group, `var(--series-${colors.size})`);
    const color = colors.get(group);
    const label = x.textAt(row);
    if (!color || label === null) continue;
    const position = x.kind === 'text' ? null : x.numberAt(row);
    points.push({ label, position, value: y.numberAt(row), color, tip: `${label}\n${group}: ${y.textAt(row)}` });
  }
  // Text keeps the query's order.
  return { points: points.sort((a, b) => (a.position ?? 0) - (b.position ?? 0)), colors };
}

const shortened = (label: string) =>
  label.length > MAX_LABEL_CHARACTERS ? `${label.slice(0, MAX_LABEL_CHARACTERS - 1)}…` : label;

/** Labels lie flat while all fit, then slant, then stand upright. Only then are some left out. */
function layOutLabels(labels: string[], x: ResultColumn, isContinuous: boolean, plotWidth: number) {
  const length = longestOf(labels);
  const step = plotWidth / labels.length;
  const flat = { angle: 0, every: labelEveryOf(labels, step), below: 0, left: 0 };
  // The days or numbers that are left out can be told from their neighbours. Names cannot.
  if (flat.every === 1 || isContinuous || (x.kind !== 'text' && step < LINE_HEIGHT)) return flat;
  const reach = length * Math.SQRT1_2;
  const left = Math.max(0, reach - MARGIN_LEFT - step / 2);
  if (((plotWidth - left) / labels.length) * Math.SQRT1_2 >= LINE_HEIGHT)
    return { angle: -45, every: 1, below: reach, left };
  return { angle: -90, every: Math.ceil(LINE_HEIGHT / step), below: length, left: 0 };
}

export function drawQuickChart(kind: SqlChart['kind'], { x }: Axes, points: Point[], width: number, height: number) {
  const labels = [...new Set(points.map(({ label }) => label))];
  const isContinuous = kind === 'line' && x.kind !== 'text';
  const channels = { x: isContinuous ? 'position' : 'label', y: 'value' };
  const filled = { ...channels, fill: 'color', title: 'tip', tip: { fill: 'var(--surface)' } };
  const axis = { tickSize: 0, tickPadding: 8, label: null };
  const marginRight = kind === 'line' ? 40 : 8;
  const { angle, every, below, left } = layOutLabels(
    labels.map(shortened),
    x,
    isContinuous,
    width - MARGIN_LEFT - marginRight,
  );
  // Ticks are the rows' own texts, so a time reads as it does in the table, whatever the browser's zone.
  const fitting = new Set(labels.filter((_, index) => index % every === 0));
  const ticks = points.filter(({ label }) => fitting.delete(label));

  return plot({
    width,
    height: height + below,
    marginLeft: MARGIN_LEFT + left,
    marginRight,
    marginBottom: MARGIN_BOTTOM + below,
    style: { color: 'var(--muted)', fontFamily: 'inherit', fontSize: '12px' },
    x: isContinuous ? { type: 'linear' } : { type: kind === 'bar' ? 'band' : 'point', domain: labels, round: false },
    y: { nice: true, zero: true },
    color: { type: 'identity' },
    marks: [
      gridY({ stroke: 'var(--border)', strokeOpacity: 1 }),
      ruleY([0], { stroke: 'var(--border-strong)' }),
      axisY({ ...axis, tickFormat: (tick: number) => (Math.abs(tick) < 10_000 ? String(tick) : formatCompact(tick)) }),
      axisX(ticks, { ...axis, tickRotate: angle, x: channels.x, text: ({ label }: Point) => shortened(label) }),
      kind === 'bar'
        ? barY(points, filled)
        : [lineY(points, { ...channels, stroke: 'color', z: 'color' }), dot(points, { ...filled, r: 2.5 })],
    ],
  });
}
