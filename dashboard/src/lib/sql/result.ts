import { tableFromIPC, Type, type DataType, type Field } from '@uwdata/flechette';
import { toBusinessTime } from '$core/calendar';
import { parseType } from '$core/sql-types';

export interface ResultColumn {
  name: string;
  kind: 'number' | 'time' | 'text';
  /** The exact value, or `null` for NULL. */
  textAt: (row: number) => string | null;
  /** The nearest double; for a day or a time, milliseconds since 1970. */
  numberAt: (row: number) => number | null;
}

export interface Result {
  columns: ResultColumn[];
  rowCount: number;
  truncated: boolean;
  totals?: (string | null)[];
}

const KINDS: Partial<Record<number, ResultColumn['kind']>> = {
  [Type.Int]: 'number',
  [Type.Float]: 'number',
  [Type.Date]: 'time',
  [Type.Timestamp]: 'time',
};

/** Arrow brings these as text, which keeps every digit. */
const WIDE_NUMBER = /^(Decimal\d*|U?Int(128|256))$/;

function kindOf({ type, metadata }: Field): ResultColumn['kind'] {
  const isWideNumber = WIDE_NUMBER.test(parseType(metadata?.get('clickhouse_type') ?? '').name);
  return isWideNumber ? 'number' : (KINDS[type.typeId] ?? 'text');
}

function textOf(value: unknown, type: DataType): string | null {
  if (value === null || value === undefined) return null;
  switch (type.typeId) {
    case Type.Date:
      return new Date(Number(value)).toISOString().slice(0, 10);
    case Type.Timestamp:
      return toBusinessTime(Number(value))
        .slice(0, 23)
        .replace('T', ' ')
        .replace(/\.000$/, '');
    case Type.List: {
      const itemType = type.children[0].type;
      const items = Array.from(value as Iterable<unknown>, (item) =>
        typeof item === 'string' ? JSON.stringify(item) : (textOf(item, itemType) ?? 'NULL'),
      );
      return `[${items.join(', ')}]`;
    }
    default:
      return String(value);
  }
}

const totalText = (value: unknown) => (value === null || typeof value === 'string' ? value : JSON.stringify(value));

/**
 * Reads an Arrow stream, decoding a value only when it is asked for. Flechette does so without compiling code, which
 * the content security policy forbids.
 */
export function readResult(stream: ArrayBuffer): Result {
  const table = tableFromIPC(stream, { useBigInt: true });
  const { fields, metadata } = table.schema;
  const totals = metadata?.get('totals');
  return {
    columns: fields.map((field, index) => {
      const { name, type } = field;
      const values = table.getChildAt(index);
      return {
        name,
        kind: kindOf(field),
        textAt: (row) => textOf(values.at(row), type),
        numberAt: (row) => (values.at(row) === null ? null : Number(values.at(row))),
      };
    }),
    rowCount: table.numRows,
    truncated: metadata?.get('truncated') === 'true',
    totals: totals ? (JSON.parse(totals) as unknown[]).map(totalText) : undefined,
  };
}
