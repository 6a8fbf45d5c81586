import { Palette } from './palette.ts';

export interface Series {
  key: string;
  label: string;
  color: string;
  /** One value a period. */
  values: number[];
  /** The series that this one sums. */
  members?: Omit<Series, 'color'>[];
  /** How many series a member stands for, when the server has summed them. */
  count?: number;
}

const MOST_SERIES = 8;
export const OTHER_COLOR = 'var(--series-other)';

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/**
 * The largest few series, coloured, and the rest summed into one. Series with nothing in them are left out.
 * `unlisted` is the sum of yet smaller ones, which the server did not send one by one.
 */
export function topSeries(
  all: Omit<Series, 'color'>[],
  otherLabel: (count: number) => string,
  palette = new Palette(),
  unlisted?: Omit<Series, 'color'>,
): Series[] {
  const ranked = all.filter(({ values }) => sum(values) > 0).sort((a, b) => sum(b.values) - sum(a.values));
  const named = ranked.length <= MOST_SERIES ? ranked : ranked.slice(0, MOST_SERIES - 1);
  palette.assign(named.map(({ key }) => key));
  const series = named.map((one) => ({ ...one, color: palette.colorOf(one.key) ?? OTHER_COLOR }));

  const rest = [...ranked.slice(named.length), ...(unlisted ? [unlisted] : [])];
  const count = ranked.length - named.length + (unlisted?.count ?? 0);
  if (!rest[0]) return series;
  const values = rest[0].values.map((_, period) => sum(rest.map((one) => one.values[period] ?? 0)));
  return [...series, { key: '(other)', label: otherLabel(count), color: OTHER_COLOR, values, members: rest }];
}
