import {
  asyncBufferFromFile,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type FileMetaData,
  type SchemaTree,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { DAY } from '../../core/clock.ts';
import { fieldOf, REPORT_SHAPE, timeWithoutZone, toDay, type Row, type Shape } from './report-columns.ts';

const parsers = { dateFromDays: (days: number) => toDay(days * DAY) };

/** Holds one row group at a time. */
export async function* readParquet(path: string): AsyncGenerator<Row> {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  const root = parquetSchema(metadata);
  await refuseTimesWithoutZone(metadata, strictLeaves(root, REPORT_SHAPE));
  const columns = root.children.map(({ element }) => element.name).filter((name) => REPORT_SHAPE.fields.has(name));
  if (columns.length === 0) throw new Error('none of its columns is a field of a run report, such as run_id');

  let rowsRead = 0;
  for (const group of metadata.row_groups) {
    const span = { rowStart: rowsRead, rowEnd: rowsRead + Number(group.num_rows) };
    for (const value of await parquetReadObjects({ file, metadata, columns, compressors, parsers, ...span })) {
      yield { value, progress: ++rowsRead / Number(metadata.num_rows) };
    }
  }
}

// The reader gives a time of day as a bare number, and stops at the others.
const UNFIT_TYPE = /^(TIME(_|$)|INTERVAL|BSON)/;

/**
 * The leaves whose values can refuse a report. A struct is read whole, so its unused leaves lose their types here: the
 * reader cannot convert all of them.
 */
function strictLeaves({ element, children }: SchemaTree, shape: Shape | undefined): SchemaTree['element'][] {
  if (children.length > 0) {
    const wrapsItems = element.converted_type === 'LIST' || (element.repetition_type === 'REPEATED' && !children[1]);
    return children.flatMap((child) =>
      strictLeaves(child, wrapsItems ? shape : shape && fieldOf(shape, child.element.name)),
    );
  }
  if (!shape) element.converted_type = element.logical_type = undefined;
  else if (!shape.isOptional) return [element];
  // No optional field is a timestamp, so read as one the value is unknown.
  else if (UNFIT_TYPE.test(element.converted_type ?? element.logical_type?.type ?? '')) {
    element.converted_type = 'TIMESTAMP_MILLIS';
  }
  return [];
}

async function refuseTimesWithoutZone(metadata: FileMetaData, leaves: SchemaTree['element'][]): Promise<void> {
  const local = leaves.find(({ logical_type: type }) => type?.type === 'TIMESTAMP' && !type.isAdjustedToUTC);
  if (local) throw timeWithoutZone(local.name);

  // INT96 does not say. Arrow's writers keep their own schema beside it, and Spark, Hive and Trino write UTC.
  const int96 = leaves.find(({ type }) => type === 'INT96');
  if (!int96) return;
  const arrowSchema = metadata.key_value_metadata?.find(({ key }) => key === 'ARROW:schema')?.value;
  if (arrowSchema) (await import('./read-arrow.ts')).checkStoredSchema(Buffer.from(arrowSchema, 'base64'));
  else if (!metadata.created_by?.startsWith('parquet-mr')) throw timeWithoutZone(int96.name);
}
