import type { ImportError, ImportErrorCode } from '../../core/contracts/imports.ts';
import { DELETING_PERIOD } from '../../core/contracts/source-controls.ts';
import type { Query } from '../../core/contracts/sources.ts';
import { wordRowError, type Field } from '../../core/import-wording.ts';
import { queryKeyOf } from '../../core/query-key.ts';
import { isStorable, toStorableText } from '../../core/text.ts';
import {
  ONE_OFF,
  PLATFORMS,
  SCHEDULE_PERIODS,
  type Platform,
  type Priority,
  type SchedulePeriod,
} from '../../core/vocabulary.ts';
import type { Header } from './columns.ts';
import { isBlank, type GridRow } from './grid.ts';

export type CellError = Omit<ImportError, 'row_number'>;

export interface Choices<Value> {
  /** By spelling, in the form that `queryKeyOf` gives. */
  values: Map<string, Value>;
  /** Makes the cell optional. */
  whenBlank?: Value;
}

const LONGEST_SHOWN_VALUE = 2000;

export const cellError = (
  field: string,
  column: string | undefined,
  value: string,
  code: ImportErrorCode,
): CellError => ({
  field,
  column: column && toStorableText(column.trim().slice(0, LONGEST_SHOWN_VALUE)),
  value: toStorableText(value.slice(0, LONGEST_SHOWN_VALUE)),
  code,
  reason: wordRowError({ code, field }, 'en'),
});

/** 7.0, 7,0, 07, +7 and 7E0 are all 7. */
const spellingOf = (text: string): string =>
  queryKeyOf(text)
    .replaceAll(' ', '')
    .replace(/^[+-]?\d+(\.\d+|,0{1,2}(?!\d))?(e[+-]?\d+)?/, (number) => String(Number(number.replace(',', '.'))));

/** Reads one row's cells by field. A bad cell gives undefined and is noted, so that all of a row's errors show at once. */
export class RowReader {
  readonly errors: CellError[] = [];

  constructor(
    readonly header: Header,
    readonly cells: string[],
    readonly row_number: number,
    private readonly faults?: GridRow['faults'],
  ) {}

  refuse(field: Field, value: string, code: ImportErrorCode): undefined {
    const columns = this.header.columns.get(field) ?? [];
    const column = columns.find((index) => this.cells[index] === value) ?? columns[0];
    this.errors.push(cellError(field, this.header.cells[column ?? -1], value, code));
    return undefined;
  }

  has(field: Field): boolean {
    return this.header.columns.has(field);
  }

  /** As `choice`, but a bad cell is not noted. */
  peek<Value>(field: Field, { values }: Choices<Value>): Value | undefined {
    const [text] = this.values(field);
    if (text === undefined || text.length > LONGEST_SHOWN_VALUE) return undefined;
    return values.get(text) ?? values.get(spellingOf(text));
  }

  /** The field's cells that are not blank. */
  values(field: Field): string[] {
    const values: string[] = [];
    for (const column of this.header.columns.get(field) ?? []) {
      const cell = this.cells[column];
      if (cell && !isBlank(cell)) values.push(cell);
    }
    return values;
  }

  /** A required cell, as typed. */
  text(field: Field, maxCharacters: number): string | undefined {
    const values = this.values(field);
    const value = values[0];
    if (value === undefined) return this.refuse(field, '', 'REQUIRED');
    const fault =
      this.faults &&
      this.header.columns
        .get(field)
        ?.map((column) => this.faults?.[column])
        .find(Boolean);
    if (fault) return this.refuse(field, value, fault);
    const other = values.length > 1 && values.find((cell) => cell.trim() !== value.trim());
    if (other) return this.refuse(field, other, 'CONFLICTING_COLUMNS');
    if (!isStorable(value)) return this.refuse(field, value, 'BROKEN_TEXT');
    if (value.length > maxCharacters && [...value].length > maxCharacters) {
      return this.refuse(field, value, 'TOO_LONG');
    }
    return value;
  }

  choice<Value>(field: Field, { values, whenBlank }: Choices<Value>): Value | undefined {
    if (whenBlank !== undefined && this.values(field).length === 0) return whenBlank;
    const text = this.text(field, LONGEST_SHOWN_VALUE);
    if (text === undefined) return undefined;
    const value = values.get(text) ?? values.get(spellingOf(text));
    return value ?? this.refuse(field, text, 'INVALID_VALUE');
  }

  /** An unquoted delimiter inside a cell pushes the rest of it past the last column. */
  refuseExtraCells(): void {
    if (this.cells.length <= this.header.cells.length) return;
    const column = this.cells.findIndex((cell, index) => index >= this.header.cells.length && !isBlank(cell));
    if (column < 0) return;
    this.errors.push(cellError(`column ${column + 1}`, undefined, this.cells[column] ?? '', 'EXTRA_CELL'));
  }
}

const spellingsOf = <const Value>(value: Value, ...spellings: string[]) =>
  [String(value), ...spellings].map((spelling) => [spelling, value] as const);

export const PLATFORM: Choices<Platform> = {
  values: new Map(PLATFORMS.flatMap((platform) => spellingsOf(platform))),
};

export const PRIORITY: Choices<Priority> = {
  values: new Map<string, Priority>([
    ...spellingsOf('high', '高'),
    ...spellingsOf('normal', '中', '普通'),
    ...spellingsOf('low', '低'),
  ]),
  whenBlank: 'normal',
};

export const PERIOD: Choices<SchedulePeriod | typeof DELETING_PERIOD> = {
  values: new Map<string, SchedulePeriod | typeof DELETING_PERIOD>([
    ...SCHEDULE_PERIODS.flatMap((days) => spellingsOf(days, `${days}天`, `${days}day`, `${days}days`)),
    ...spellingsOf(ONE_OFF, '一次性'),
    ...spellingsOf(DELETING_PERIOD, '\u22121'),
  ]),
};

export const ORIGIN: Choices<Query['origin']> = {
  values: new Map<string, Query['origin']>([
    ...spellingsOf('direct', '直接导入'),
    ...spellingsOf('combination', '组合生成'),
  ]),
  whenBlank: 'direct',
};
