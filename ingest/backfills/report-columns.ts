// How the typed columns of Arrow and Parquet become the fields of a report.
import { z } from 'zod';
import { runReportSchema } from '../../core/report/run-report.ts';

/** What a report expects at one place. A list is described by its item. */
export interface Shape {
  type: string | undefined;
  fields: Map<string, Shape>;
}

export interface Row {
  value: Record<string, unknown>;
  progress: number;
}

function shapeOf(schema: z.core.JSONSchema._JSONSchema | undefined): Shape {
  if (typeof schema !== 'object') return { type: undefined, fields: new Map() };
  const inner = schema.anyOf?.[0] ?? [schema.items].flat()[0];
  if (inner) return shapeOf(inner);
  const fields = Object.entries(schema.properties ?? {}).map(([name, field]) => [name, shapeOf(field)] as const);
  return { type: [schema.type].flat()[0], fields: new Map(fields) };
}

// `crawlbook migrate` places a report by its `direction_id`.
const record = z.object({ ...runReportSchema.shape, direction_id: z.string() });
export const REPORT_SHAPE = shapeOf(z.toJSONSchema(record, { io: 'input' }));

/** Leaves out what no field uses, and spells whole numbers as text where a field is text, as an id is. */
export function toReportValue(value: unknown, shape: Shape): unknown {
  if (typeof value === 'bigint' || Number.isSafeInteger(value)) {
    // One that a number cannot hold becomes text, so that no digit is lost unnoticed.
    return shape.type === 'string' || !Number.isSafeInteger(Number(value)) ? String(value) : Number(value);
  }
  if (Array.isArray(value)) return value.map((item) => toReportValue(item, shape));
  if (shape.type !== 'object' || typeof value !== 'object' || value === null) return value;
  const given = new Map<string, unknown>(Object.entries(value));
  return Object.fromEntries([...shape.fields].map(([name, field]) => [name, toReportValue(given.get(name), field)]));
}

/** As text, since a `Date` would make up a time of day. */
export const toDay = (milliseconds: number): string => new Date(milliseconds).toISOString().slice(0, 10);

export const timeWithoutZone = (column: string): Error =>
  new Error(`${column} holds times without a time zone, so their business day is unknown. Write them with one.`);
