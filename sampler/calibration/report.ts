import { plural } from '../../core/text.ts';
import {
  gatesOf,
  MISS_RATE_LIMIT,
  type Calibration,
  type FitOutcome,
  type Gate,
  type GateReason,
  type LanguageCalibration,
  type Rate,
} from '../contracts/calibration.ts';

const SHOWN_DOMAINS = 8;
const BARS = '·▁▂▃▄▅▆▇█';

const FITS: Record<FitOutcome, string> = {
  fitted: 'fitted',
  defaults_confirmed: 'the defaults, as nothing did better',
  too_few_labels: 'the defaults, as there are too few labels to fit',
  target_missed: 'the fewest misses, as none keep the margin under 5%',
};
const GATES: Record<Gate['gate'], string> = { thresholds: 'Threshold gate', sample_count: 'Sample count gate' };

const percent = (share: number | null) => (share === null ? '-' : `${(share * 100).toFixed(1)}%`);
const ratio = (value: number | null) => value?.toFixed(2) ?? '-';
const counted = ({ rate, count, total }: Rate) => `${percent(rate)} (${count}/${total})`;
const rateCells = (rate: Rate) => [
  counted(rate),
  rate.total > 0 ? `${percent(rate.low)} to ${percent(rate.high)}` : '-',
];

const some = (names: string[]) =>
  names.slice(0, SHOWN_DOMAINS).join(', ') +
  (names.length > SHOWN_DOMAINS ? ` and ${names.length - SHOWN_DOMAINS} more` : '');

const bars = (counts: number[]) =>
  counts.map((count) => BARS[Math.ceil((count / Math.max(1, ...counts)) * (BARS.length - 1))]).join('');

function table(rows: (string | number)[][]): string[] {
  const widthOf = (column: number) => Math.max(...rows.map((row) => String(row[column]).length));
  return [
    '',
    ...rows.map((row) => `  ${row.map((cell, at) => String(cell).padEnd(widthOf(at))).join('  ')}`.trimEnd()),
  ];
}

function explain({ code, language, actual, required }: GateReason): string {
  const wordings: Record<GateReason['code'], string> = {
    not_calibrated: 'there is no calibration',
    too_few_human_labels: `${language} has ${actual} human-labelled domains of the ${required} needed`,
    too_few_held_out: `${language} has ${actual} held-out human-labelled csr or partial domains of the ${required} needed`,
    miss_rate_too_high: `${language} has a held-out miss rate of ${percent(actual)}, which is not under ${percent(required)}`,
    sample_count_unsettled: `${language} has too few labels of one kind to choose a sample count`,
  };
  return `  ${wordings[code]}`;
}

function languageReport(result: LanguageCalibration): string[] {
  const { language, domain_count, held_out, unreachable_domains: unreachable, other_language_count } = result;
  if (domain_count === 0) return [`${language}: no labels, so the defaults stay`, ''];
  const limits = Object.entries(result.thresholds).map(([name, value]) => `${name} ${value}`);
  const mistakes = held_out.mistakes.map(({ domain, label, verdict }) => `${domain} (${label} as ${verdict})`);
  return [
    `${language}: ${plural(domain_count, 'domain')}, ${result.human_count} human-labelled; ${result.fitting_count} for fitting, ${held_out.domain_count} held out`,
    `  Thresholds (${FITS[result.fit]}): ${limits.join(', ')}`,
    ...(unreachable.length > 0 ? [`  Unreachable (${unreachable.length}): ${some(unreachable)}`] : []),
    ...(other_language_count > 0 ? [`  Found to be in another language: ${other_language_count}`] : []),
    ...table([
      ['Ratio', 'measured', 'p5', 'median', 'p95', 'from 0 to 1'],
      ...result.distribution.map(({ label, measured_count, p5, median, p95, histogram }) => [
        label,
        measured_count,
        ...[p5, median, p95].map(ratio),
        bars(histogram),
      ]),
    ]),
    ...table([
      ['Held out', 'rate', '95% interval'],
      ['misses', ...rateCells(held_out.miss_rate)],
      ['  reachable only', ...rateCells(held_out.reachable_miss_rate)],
      ['  human-labelled only', ...rateCells(held_out.human_miss_rate)],
      ['false alarms', ...rateCells(held_out.false_alarm_rate)],
    ]),
    ...(mistakes.length > 0 ? [`  Misjudged: ${some(mistakes)}`] : []),
    ...table([
      ['Skeleton feature', 'csr and partial', 'ssr'],
      ...result.skeleton.map((row) => [row.feature, counted(row.hit_rate), counted(row.false_hit_rate)]),
    ]),
    ...table([
      ['Samples', 'same as at 10', 'misses', 'false alarms'],
      ...result.convergence.map((step) => [
        step.sample_count,
        ...[step.agreement, step.miss_rate, step.false_alarm_rate].map(counted),
      ]),
    ]),
    `  Least sufficient: ${result.least_sample_count ?? 'too few labels to tell'}`,
    '',
  ];
}

/** The gate reads the measured rate, which few domains leave uncertain. */
const caveatsOf = ({ languages }: Calibration): string[] =>
  languages.flatMap(
    ({
      language,
      held_out: {
        human_miss_rate: { high },
      },
    }) =>
      high < MISS_RATE_LIMIT
        ? []
        : `  ${language} passes as measured, but its true miss rate may be up to ${percent(high)}`,
  );

export function formatReport(calibration: Calibration): string {
  return [
    ...calibration.languages.flatMap(languageReport),
    `page_sample_count: ${calibration.settings.page_sample_count}`,
    ...gatesOf(calibration).flatMap(({ gate, state, reasons }) => [
      `${GATES[gate]}: ${state}`,
      ...reasons.map(explain),
      ...(gate === 'thresholds' && state === 'passed' ? caveatsOf(calibration) : []),
    ]),
  ].join('\n');
}
