export interface Series {
  key: string;
  label: string;
  color: string;
  /** One value a period. */
  values: number[];
}

const PALETTE_SIZE = 8;
const MOST_NAMED = 7;
export const OTHER_COLOR = 'var(--series-other)';

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

const slotByKey = new Map<string, number>();

const preferredSlot = (key: string) =>
  [...key].reduce((hash, character) => (hash * 31 + character.charCodeAt(0)) % 65_521, 0) % PALETTE_SIZE;

/** A key keeps its colour from chart to chart. It only moves when another key of the same chart has that colour. */
function assignSlots(keys: string[]): void {
  const taken = new Set<number>();
  const knownFirst = keys.toSorted().sort((a, b) => Number(slotByKey.has(b)) - Number(slotByKey.has(a)));
  for (const key of knownFirst) {
    let slot = slotByKey.get(key) ?? preferredSlot(key);
    while (taken.has(slot)) slot = (slot + 1) % PALETTE_SIZE;
    taken.add(slot);
    slotByKey.set(key, slot);
  }
}

/** The largest few series, coloured, and the rest summed into one. Series with nothing in them are left out. */
export function topSeries(all: Omit<Series, 'color'>[], otherLabel: (count: number) => string): Series[] {
  const ranked = all.filter(({ values }) => sum(values) > 0).sort((a, b) => sum(b.values) - sum(a.values));
  const named = ranked.length <= PALETTE_SIZE ? ranked : ranked.slice(0, MOST_NAMED);
  assignSlots(named.map(({ key }) => key));
  const series = named.map((one) => ({ ...one, color: `var(--series-${slotByKey.get(one.key)})` }));

  const rest = ranked.slice(named.length);
  if (!rest[0]) return series;
  const values = rest[0].values.map((_, period) => sum(rest.map((one) => one.values[period] ?? 0)));
  return [...series, { key: '(other)', label: otherLabel(rest.length), color: OTHER_COLOR, values }];
}
