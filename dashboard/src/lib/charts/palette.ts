const HUES = 8;
const COLORS = [
  ...Array.from({ length: HUES }, (_, hue) => `var(--series-${hue})`),
  ...Array.from({ length: HUES }, (_, hue) => `color-mix(in oklab, var(--series-${hue}) 68%, black)`),
];
const MOST_REMEMBERED = 200;

/** Gives each key a lasting colour. When two keys in one chart have the same, the one that got it later is given another. */
export class Palette {
  readonly #storageKey: string | undefined;
  #slots: Map<string, number>;

  /** A palette with a name is remembered by the browser, so its colours outlast a page load. */
  constructor(name?: string) {
    this.#storageKey = name && `crawlbook.colors.${name}`;
    this.#slots = this.#load();
  }

  colorOf(key: string): string | undefined {
    return COLORS[this.#slots.get(key) ?? -1];
  }

  /** Makes sure that the keys of one chart have colours, and different ones. */
  assign(keys: string[]): void {
    const taken = new Set<number>();
    const settled = new Set<string>();
    for (const [key, slot] of this.#slots) {
      if (!keys.includes(key) || taken.has(slot)) continue;
      taken.add(slot);
      settled.add(key);
    }
    if (settled.size === keys.length) return;

    for (const key of keys.filter((key) => !settled.has(key))) {
      const slot = this.#leastUsedSlot(taken);
      taken.add(slot);
      this.#slots.delete(key);
      this.#slots.set(key, slot);
    }
    this.#slots = new Map([...this.#slots].slice(-MOST_REMEMBERED));
    this.#save();
  }

  #leastUsedSlot(taken: Set<number>): number {
    const given = [...this.#slots.values()];
    const uses = COLORS.map((_, slot) => (taken.has(slot) ? Infinity : given.filter((one) => one === slot).length));
    return uses.indexOf(Math.min(...uses));
  }

  #load(): Map<string, number> {
    try {
      const stored = this.#storageKey && localStorage.getItem(this.#storageKey);
      return new Map(stored ? (JSON.parse(stored) as [string, number][]) : []);
    } catch {
      return new Map();
    }
  }

  #save(): void {
    try {
      if (this.#storageKey) localStorage.setItem(this.#storageKey, JSON.stringify([...this.#slots]));
    } catch {
      // Where storage is forbidden, the colours last until the page closes.
    }
  }
}
