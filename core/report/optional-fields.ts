// The fields that a report may also have. They are no part of its id, and no value of theirs refuses it.
// The client loads this file, so it may use no library but zod.
import { z } from 'zod';
import {
  COLLECTION_FIELDS,
  keeperOf,
  MAX_URL_LENGTH,
  VIDEO_FIELD_COLUMNS,
  VIDEO_FIELD_NAMES,
  VIDEO_FIELDS,
  type FieldDeclaration,
  type ValueOf,
  type VideoFields,
} from '../video-fields.ts';

export const RUN_FIELDS = {
  error_message: { type: 'prose', max: 2000, en: 'What went wrong, in the crawler’s words', zh: '爬虫给出的错误说明' },
  log_url: { type: 'name', max: MAX_URL_LENGTH, en: 'Where the run’s log is', zh: '运行日志的地址' },
  is_listing_capped: {
    type: 'boolean',
    en: 'Whether the listing hit its cap before it reached known videos',
    zh: '列表是否在到达已知视频前触及上限',
  },
} as const satisfies Record<string, FieldDeclaration>;

function typeOf(field: FieldDeclaration): z.ZodType {
  switch (field.type) {
    case 'name':
    case 'prose':
      return z.string();
    case 'choice':
      return z.enum(field.values);
    case 'integer':
      return z.int().min(0).max(field.max);
    case 'number':
      return z.number().min(0).max(field.max);
    case 'boolean':
      return z.boolean();
    case 'list':
      return z.array(z.string());
    case 'map':
      return z.record(z.string(), z.string());
  }
}

type Declarations = Record<string, FieldDeclaration>;
type Schemas<Fields extends Declarations> = { [Name in keyof Fields]: z.ZodType<ValueOf<Fields[Name]> | null> };
type OptionalSchemas<Fields extends Declarations> = { [Name in keyof Fields]: z.ZodOptional<Schemas<Fields>[Name]> };

const shapeOf = (fields: Declarations, schemaOf: (field: FieldDeclaration) => z.ZodType) =>
  Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, schemaOf(field).describe(field.en)]));

// The keeper is the whole check. Parsing what it gives once more would make a report a fifth slower to parse.
function sentField(field: FieldDeclaration): z.ZodType {
  const { $schema, ...jsonSchema } = z.toJSONSchema(typeOf(field).nullable());
  return z.unknown().overwrite(keeperOf(field)).meta(jsonSchema).optional();
}

const asSent = <Fields extends Declarations>(fields: Fields) => shapeOf(fields, sentField) as OptionalSchemas<Fields>;

export const sentVideoFields = asSent(VIDEO_FIELDS);
export const sentRunFields = asSent(RUN_FIELDS);

/** For the API's answers, where every field is there, and null when it is unknown. */
export const videoFieldsShape = shapeOf(VIDEO_FIELDS, (field) => typeOf(field).nullable()) as Schemas<
  typeof VIDEO_FIELDS
>;

/** Of the table `report`. */
export const OPTIONAL_COLUMNS = [...Object.keys(RUN_FIELDS), ...VIDEO_FIELD_COLUMNS];

/** An array for each field, with a value for each candidate. A field that none of them has is left out. */
export function videoFieldArrays(candidates: Partial<VideoFields>[]): Record<string, unknown[]> {
  const arrays: Record<string, unknown[]> = {};
  for (const name of VIDEO_FIELD_NAMES) {
    if (!candidates.some((candidate) => (candidate[name] ?? null) !== null)) continue;
    arrays[name] = candidates.map((candidate) => candidate[name] ?? null);
  }
  for (const name of COLLECTION_FIELDS) {
    const values = arrays[name];
    if (!values) continue;
    const empty = VIDEO_FIELDS[name].type === 'list' ? [] : {};
    arrays[`has_${name}`] = values.map((value) => value !== null);
    arrays[name] = values.map((value) => value ?? empty);
  }
  return arrays;
}
