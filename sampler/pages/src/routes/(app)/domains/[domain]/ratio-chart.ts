import { axisX, axisY, dot, gridY, lineY, plot, ruleY, text } from '@observablehq/plot';
import type { Thresholds } from '$contracts/judgement';
import type { RatioEntry } from '$contracts/sampler';
import { formatTime } from '$lib/i18n/format';
import { formatRatio } from '$sampler/format';
import { calibration } from '$sampler/messages/calibration';
import { VERDICT_COLORS } from '$sampler/verdicts';

const LABEL_WIDTH = 110;

/** One step for each sampling, since rechecks may be minutes or months apart. A failed one leaves a gap. */
export function drawRatios(newestFirst: RatioEntry[], thresholds: Thresholds | undefined, width: number) {
  const points = newestFirst.toReversed().map(({ sampled_at, verdict, ratio }, step) => ({
    step,
    ratio,
    color: VERDICT_COLORS[verdict],
    time: formatTime(sampled_at).slice(5),
  }));
  const steps = points.map(({ step }) => step);
  const labelEvery = Math.ceil((LABEL_WIDTH * steps.length) / width);
  const limits = thresholds
    ? [
        { ratio: thresholds.ssr_ratio, label: `${calibration.ssrRatio()} ${formatRatio(thresholds.ssr_ratio)}` },
        { ratio: thresholds.csr_ratio, label: `${calibration.csrRatio()} ${formatRatio(thresholds.csr_ratio)}` },
      ]
    : [];
  const position = { x: 'step', y: 'ratio' };
  const caption = { y: 'ratio', text: 'label', frameAnchor: 'left', dx: 4 } as const;

  return plot({
    width,
    height: 200,
    marginTop: 12,
    marginRight: 12,
    style: { color: 'var(--muted)', fontFamily: 'inherit', fontSize: '12px', overflow: 'visible' },
    x: { type: 'point', domain: steps },
    y: { domain: [0, 1] },
    color: { type: 'identity' },
    marks: [
      gridY([0, 1], { stroke: 'var(--border)', strokeOpacity: 1 }),
      axisY([0, 0.5, 1], { tickSize: 0, label: null, tickFormat: formatRatio }),
      axisX(
        steps.filter((step) => (steps.length - 1 - step) % labelEvery === 0),
        { tickSize: 0, tickPadding: 10, label: null, tickFormat: (step: number) => points[step]?.time },
      ),
      ruleY(limits, { y: 'ratio', stroke: 'var(--border-strong)', strokeDasharray: '4 4' }),
      text(limits.slice(0, 1), { ...caption, dy: 9 }),
      text(limits.slice(1), { ...caption, dy: -9 }),
      lineY(points, { ...position, stroke: 'var(--border-strong)', strokeWidth: 2 }),
      dot(points, { ...position, r: 5, fill: 'color', stroke: 'var(--surface)' }),
    ],
  });
}
