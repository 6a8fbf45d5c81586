// An answer of Explore as a spreadsheet, which has to make sense without the page that it came from.
import { pagesOf, type Cell, type Sheet } from '../../catalog/spreadsheet.ts';
import type { DayRange } from '../../core/calendar.ts';
import type { ComparedRange } from '../../core/contracts/common.ts';
import type { Explore, ExploreQuery, ExploreRow } from '../../core/contracts/explore.ts';
import { DIMENSION_LABELS, MEASURE_LABELS, nameOfValue } from '../../core/figure-labels.ts';
import type { Dimension, ExploreMeasure } from '../../core/figures.ts';
import { translate, type Language, type MessageValues } from '../../core/language.ts';

const NAMES = { ...DIMENSION_LABELS, ...MEASURE_LABELS };

const PHRASES = {
  comma: { zh: '、', en: ', ' },
  idOf: { zh: '{name} ID', en: '{name} ID' },
  range: { zh: '{from} 至 {to}', en: '{from} to {to}' },
  remark: { zh: '{name}（{remark}）', en: '{name} ({remark})' },
  change: { zh: '变化', en: 'change' },
  splitBy: { zh: '{measure} 按{dimensions}', en: '{measure} by {dimensions}' },
  other: { zh: '其余 {count, number} 行', en: '{count, plural, one {The other row} other {The other # rows}}' },
  notes: { zh: '备注', en: 'Notes' },
  sample: { zh: '样例', en: 'sample' },
  deleted: { zh: '已删除', en: 'deleted' },
  unfinished: { zh: '尚未结束', en: 'unfinished' },
  filtered: { zh: '已筛选', en: 'filtered' },
  withSamples: { zh: '含样例数据', en: 'has sample data' },
};

type Column = [header: string, cellOf: (row: ExploreRow) => Cell | undefined];

export function toExploreSheet(query: ExploreQuery, answer: Explore, language: Language): Sheet {
  const { measures, dimensions } = query;
  const { labels, range, compare } = answer;
  const nameOf = (name: keyof typeof NAMES) => NAMES[name][language];
  const say = (phrase: keyof typeof PHRASES, values?: MessageValues) => translate(PHRASES[phrase], language, values);
  const list = (...items: (string | false | undefined)[]) => items.filter(Boolean).join(say('comma'));
  const remarked = (name: string, remark: string) => (remark ? say('remark', { name, remark }) : name);
  const daysText = ({ from, to }: DayRange) => (from === to ? from : say('range', { from, to }));
  const comparedText = (range: ComparedRange) => `${daysText(range)} ${range.until?.slice(11, 16) ?? ''}`.trimEnd();

  function cellOfValue(name: Dimension, value: string): Cell {
    if (name === 'business_day' || name === 'week') return { date: value };
    if (name === 'package_id' || name === 'source_id') return labels[name][value]?.label ?? value;
    if (name === 'hour') return `${value}:00`;
    return nameOfValue(name, value, language) ?? value;
  }

  function dimensionColumns(name: Dimension, index: number): Column[] {
    const other = index === 0 ? say('other', { count: answer.row_count - query.limit }) : null;
    const named: Column = [nameOf(name), (row) => (row.is_other ? other : cellOfValue(name, row[name] ?? ''))];
    // Two packages or sources can have one name.
    const hasId = name === 'package_id' || name === 'source_id';
    return hasId ? [named, [say('idOf', { name: nameOf(name) }), (row) => row[name]]] : [named];
  }

  function measureColumns(name: ExploreMeasure): Column[] {
    const current: Column = [remarked(nameOf(name), range.until ? comparedText(range) : ''), (row) => row[name]];
    if (!compare) return [current];
    return [
      current,
      [
        remarked(nameOf(name), list(comparedText(compare), range.until !== null && say('unfinished'))),
        (row) => row.previous?.[name],
      ],
      [remarked(nameOf(name), say('change')), (row) => changeOf(row[name], row.previous?.[name])],
    ];
  }

  function notesOf(row: ExploreRow): string {
    const label = labels.source_id[row.source_id ?? ''] ?? labels.package_id[row.package_id ?? ''];
    const isUnfinished = row.business_day != null && row.business_day === answer.unfinished_day;
    return list(
      label?.is_sample && say('sample'),
      label?.is_deleted && say('deleted'),
      isUnfinished && say('unfinished'),
    );
  }

  const columns = [...dimensions.flatMap(dimensionColumns), ...measures.flatMap(measureColumns)];
  if (answer.rows.some(notesOf)) columns.push([say('notes'), (row) => notesOf(row) || null]);

  const measure = list(...measures.slice(0, 3).map(nameOf));
  const title =
    dimensions.length > 0 ? say('splitBy', { measure, dimensions: list(...dimensions.map(nameOf)) }) : measure;
  const isFiltered = Object.keys(query.filters).length > 0;
  const remarks = list(isFiltered && say('filtered'), answer.has_sample_data && say('withSamples'));
  return {
    name: remarked(`${title} ${daysText(range)}`, remarks),
    header: columns.map(([header]) => header),
    pages: pagesOf(answer.rows.map((row) => columns.map(([, cellOf]) => cellOf(row) ?? null))),
  };
}

const changeOf = (value?: number | null, previous?: number | null) =>
  value == null || previous == null ? null : value - previous;
