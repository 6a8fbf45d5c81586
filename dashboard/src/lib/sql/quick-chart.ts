import { axisX, axisY, barY, dot, gridY, lineY, plot, ruleY } from '@observablehq/plot';
import { formatCompact } from '$lib/i18n/format';
import type { ResultColumn } from './result';

export const MAX_CHART_ROWS = 2000;
export const MAX_CHART_SERIES = 8;
const CHARACTER_WIDTH = 8;
const MAX_LABEL_CHARACTERS = 20;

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

function labelsThatFit(labels: string[], width: number): string[] {
  const longest = Math.max(...labels.map((label) => shortened(label).replace(/[\u2e80-\uffff]/g, '..').length));
  const every = Math.ceil((labels.length * (longest + 2) * CHARACTER_WIDTH) / width);
  return labels.filter((_, index) => index % every === 0);
}

export function drawQuickChart(kind: 'bar' | 'line', { x }: Axes, points: Point[], width: number) {
  const labels = [...new Set(points.map(({ label }) => label))];
  const isContinuous = kind === 'line' && x.kind !== 'text';
  const channels = { x: isContinuous ? 'position' : 'label', y: 'value' };
  const filled = { ...channels, fill: 'color', title: 'tip', tip: { fill: 'var(--surface)' } };
  const axis = { tickSize: 0, tickPadding: 8, label: null };
  // Ticks are the rows' own texts, so a time reads as it does in the table, whatever the browser's zone.
  const fitting = new Set(labelsThatFit(labels, width));
  const ticks = points.filter(({ label }) => fitting.delete(label));

  return plot({
    width,
    height: 340,
    marginLeft: 52,
    marginRight: kind === 'line' ? 40 : 8,
    style: { color: 'var(--muted)', fontFamily: 'inherit', fontSize: '12px' },
    x: isContinuous ? { type: 'linear' } : { type: kind === 'bar' ? 'band' : 'point', domain: labels, round: false },
    y: { nice: true, zero: true },
    color: { type: 'identity' },
    marks: [
      gridY({ stroke: 'var(--border)', strokeOpacity: 1 }),
      ruleY([0], { stroke: 'var(--border-strong)' }),
      axisY({ ...axis, tickFormat: (tick: number) => (Math.abs(tick) < 10_000 ? String(tick) : formatCompact(tick)) }),
      axisX(ticks, { ...axis, x: channels.x, text: ({ label }: Point) => shortened(label) }),
      kind === 'bar'
        ? barY(points, filled)
        : [lineY(points, { ...channels, stroke: 'color', z: 'color' }), dot(points, { ...filled, r: 2.5 })],
    ],
  });
}
