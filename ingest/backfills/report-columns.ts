// How the typed columns of Arrow and Parquet become the fields of a report.
import { z } from 'zod';
import { RUN_FIELDS } from '../../core/report/optional-fields.ts';
import { runReportSchema } from '../../core/report/run-report.ts';
import { VIDEO_FIELDS } from '../../core/video-fields.ts';

/** What a report expects at one place. A list is described by its item. */
export interface Shape {
  type: string | undefined;
  fields: Map<string, Shape>;
  /** Of each value, where the names are the sender's own. */
  values: Shape | undefined;
  /** A value of another type is unknown here, and refuses nothing. */
  isOptional: boolean;
  /** A whole number stands for its digits here, as in an id. */
  spellsNumbers: boolean;
  /** A duration of any unit stands for its seconds here. */
  countsSeconds: boolean;
}

export interface Row {
  value: Record<string, unknown>;
  progress: number;
}

function shapeOf(schema: z.core.JSONSchema._JSONSchema | undefined, name = ''): Shape {
  const { anyOf, items, properties = {}, additionalProperties, type: types } = typeof schema === 'object' ? schema : {};
  const inner = anyOf?.[0] ?? [items].flat()[0];
  if (inner) return shapeOf(inner, name);
  const type = [types].flat()[0];
  const isOptional = name in VIDEO_FIELDS || name in RUN_FIELDS;
  return {
    type,
    fields: new Map(Object.entries(properties).map(([name, field]) => [name, shapeOf(field, name)])),
    values: additionalProperties ? shapeOf(additionalProperties, name) : undefined,
    isOptional,
    spellsNumbers: type === 'string' && (!isOptional || name.endsWith('_id')),
    countsSeconds: name.endsWith('_seconds'),
  };
}

// `crawlbook migrate` places a report by its `direction_id`.
const record = z.object({ ...runReportSchema.shape, direction_id: z.string() });
export const REPORT_SHAPE = shapeOf(z.toJSONSchema(record, { io: 'input' }));

/** Undefined where no field uses what has this name. */
export const fieldOf = (shape: Shape, name: string): Shape | undefined => shape.fields.get(name) ?? shape.values;

/** Leaves out what no field uses, and spells whole numbers as text where a field is text, as an id is. */
export function toReportValue(value: unknown, shape: Shape): unknown {
  if (typeof value === 'bigint' || Number.isSafeInteger(value)) {
    // One that a number cannot hold becomes text, so that no digit is lost unnoticed.
    const losesDigits = !shape.isOptional && !Number.isSafeInteger(Number(value));
    return shape.spellsNumbers || losesDigits ? String(value) : Number(value);
  }
  if (Array.isArray(value)) return value.map((item) => toReportValue(item, shape));
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Date || ArrayBuffer.isView(value)) return shape.isOptional ? null : value;
  const used: [string, unknown][] = [];
  for (const [name, given] of Object.entries(value)) {
    const field = fieldOf(shape, name);
    if (field) used.push([name, toReportValue(given, field)]);
  }
  return Object.fromEntries(used);
}

/** As text, since a `Date` would make up a time of day. */
export const toDay = (milliseconds: number): string => new Date(milliseconds).toISOString().slice(0, 10);

export const timeWithoutZone = (column: string): Error =>
  new Error(`${column} holds times without a time zone, so their business day is unknown. Write them with one.`);
