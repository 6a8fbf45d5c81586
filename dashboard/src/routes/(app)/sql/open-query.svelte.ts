import { untrack } from 'svelte';
import { afterNavigate, beforeNavigate } from '$app/navigation';
import { page } from '$app/state';
import { rangeEndsOf } from '$core/sql-range';
import { businessDayOf, weekEnding } from '$core/calendar';
import type { SavedQuery, SqlChart, SqlParameters } from '$core/contracts/sql';
import { placeholdersOf } from '$core/sql-parameters';
import { api } from '$lib/api/client';
import { Resource } from '$lib/api/resource.svelte';
import { readValues, textOfValue, valueIn } from '$lib/sql/parameter-values';
import { getOption, getParam, searchOf, setParams, type Params } from '$lib/url-state';

const TYPING_PAUSE_MS = 300;
// Servers and proxies refuse an address much longer than this.
const MAX_ENCODED_LENGTH = 6000;
const VALUE_PREFIX = 'param.';

const valueParams = () => [...page.url.searchParams].filter(([name]) => name.startsWith(VALUE_PREFIX));
const valuesInAddress = () =>
  Object.fromEntries(valueParams().map(([name, text]) => [name.slice(VALUE_PREFIX.length), text]));
const chartParams = (chart?: SqlChart | null): Params => ({
  view: chart?.kind,
  x: chart?.x,
  y: chart?.y,
  by: chart?.by,
});

/** The query on the page, with its values and chart. It follows the address, and writes to it after a pause in typing. */
export class OpenQuery {
  #text = $state(getParam('q') ?? '');
  #typed = $state.raw<SqlParameters>(valuesInAddress());
  #timer?: ReturnType<typeof setTimeout>;
  #address = this.#ownAddress();
  /** A link can bring only the id of a saved query. */
  #awaitsSaved = $state(!getParam('q'));
  readonly #onreplace: () => void;

  /** Set once the user has tried to run it. */
  showMissing = $state(false);

  readonly savedId = $derived(getParam('saved'));
  readonly savedResource = new Resource(
    () =>
      this.savedId
        ? api.endpoint('/sql/saved-queries/{saved_query_id}', { path: { saved_query_id: this.savedId } })
        : null,
    { refreshMs: false },
  );
  readonly saved = $derived(
    this.savedResource.data?.saved_query_id === this.savedId ? this.savedResource.data : undefined,
  );
  readonly placeholders = $derived(placeholdersOf(this.#text));
  readonly read = $derived(readValues(this.placeholders, this.values));

  /** `onreplace` is called when another query takes this one's place. */
  constructor(onreplace: () => void) {
    this.#onreplace = onreplace;
    beforeNavigate(({ to, type }) => {
      if (type === 'popstate' || to?.url.pathname !== page.url.pathname) clearTimeout(this.#timer);
    });
    afterNavigate(({ type }) => {
      const isAnother = type !== 'goto' && this.#ownAddress() !== this.#address;
      this.#address = this.#ownAddress();
      if (!isAnother) return;
      this.#replace(getParam('q') ?? '', valuesInAddress());
      this.#awaitsSaved = !getParam('q');
    });
    $effect(() => {
      const { saved } = this;
      if (saved && this.#awaitsSaved) untrack(() => void this.#fillFrom(saved));
    });
  }

  get text(): string {
    return this.#text;
  }

  set text(text: string) {
    if (text === this.#text) return;
    this.#text = text;
    this.#awaitsSaved = false;
    this.#writeSoon();
  }

  get values(): SqlParameters {
    return { ...this.#lastWeek(), ...this.#typed };
  }

  set values(values: SqlParameters) {
    this.#typed = values;
    this.#writeSoon();
  }

  get chart(): SqlChart | null {
    const kind = getOption('view', ['bar', 'line'] as const);
    return kind ? { kind, x: getParam('x'), y: getParam('y'), by: getParam('by') } : null;
  }

  /** What saving keeps. */
  get fields(): Pick<SavedQuery, 'query' | 'parameters' | 'chart'> {
    return { query: this.#text.trim(), parameters: this.read.parameters, chart: this.chart };
  }

  /** Saving would lose such a value. One that is only missing is asked for when the query is opened. */
  get hasWrongValue(): boolean {
    return [...this.read.faults.values()].some(({ code }) => code !== 'REQUIRED');
  }

  get isUnsaved(): boolean {
    return this.differsFromSaved();
  }

  /** Apart from the values of the `ignored` parameters. */
  differsFromSaved(ignored: string[] = []): boolean {
    const { saved, fields } = this;
    if (!saved) return true;
    const compared = this.placeholders.filter(({ name }) => !ignored.includes(name));
    const textOf = ({ query, parameters, chart }: typeof fields) =>
      JSON.stringify([
        query,
        readValues(compared, { ...this.#lastWeek(), ...parameters }).parameters,
        chartParams(chart),
      ]);
    return this.hasWrongValue || textOf(saved) !== textOf(fields);
  }

  get fitsInLink(): boolean {
    return searchOf(this.#params()).length <= MAX_ENCODED_LENGTH;
  }

  /** Puts another query on the page. Going back in the browser returns to this one. */
  async open({
    query,
    parameters = {},
    chart,
    saved_query_id,
  }: Partial<SavedQuery> & { query: string }): Promise<void> {
    // The same address is not loaded again by itself, and the query may have been edited since.
    if (saved_query_id === this.savedId) void this.savedResource.refresh();
    await this.#write();
    this.#replace(query, parameters);
    await this.#write({ saved: saved_query_id, ...chartParams(chart) }, false);
  }

  /** Brings the address up to date without waiting for the pause in typing. */
  async writeTyped(): Promise<void> {
    if (this.#timer !== undefined) await this.#write();
  }

  /** The chart falls back to other columns where its own are gone, and should be saved as it is drawn. */
  async keepChartWithin(columns: string[]): Promise<void> {
    const gone = ['x', 'y', 'by'].filter((axis) => ![undefined, ...columns].includes(getParam(axis)));
    if (gone.length > 0) await this.#write(Object.fromEntries(gone.map((axis) => [axis, undefined])));
  }

  #replace(text: string, values: SqlParameters): void {
    this.#text = text;
    this.#typed = values;
    this.#awaitsSaved = false;
    this.showMissing = false;
    this.#onreplace();
  }

  #fillFrom({ query, parameters, chart }: SavedQuery): Promise<void> {
    this.#replace(query, { ...parameters, ...this.#typed });
    return this.#write(getParam('view') ? {} : chartParams(chart));
  }

  /** The days `from` and `to` start as the last week, so that a query that is written for a board runs at once. */
  #lastWeek(): SqlParameters {
    const week = weekEnding(businessDayOf(Date.now()));
    return Object.fromEntries(rangeEndsOf(this.#text).map((end) => [end, week[end]]));
  }

  #params(): Params {
    const { values } = this;
    const texts = this.placeholders.map(
      ({ name }) => [VALUE_PREFIX + name, textOfValue(valueIn(values, name))] as const,
    );
    return { q: this.#text, ...Object.fromEntries(texts) };
  }

  #ownAddress(): string {
    return JSON.stringify([getParam('q'), getParam('saved'), valueParams()]);
  }

  #writeSoon(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#write(), TYPING_PAUSE_MS);
  }

  #write(others: Params = {}, replaceState = true): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const removed = Object.fromEntries(valueParams().map(([name]) => [name, undefined]));
    return setParams({ q: undefined, ...removed, ...(this.fitsInLink && this.#params()), ...others }, { replaceState });
  }
}
