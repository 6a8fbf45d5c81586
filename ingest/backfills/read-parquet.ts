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
  const leaves = leavesOf(root, REPORT_SHAPE);
  await refuseTimesWithoutZone(metadata, leaves);
  dropUnfitTypes(leaves);
  await readDurationsAsSeconds(metadata, leaves);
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

interface Leaf {
  element: SchemaTree['element'];
  /** Undefined where no field uses it. */
  shape: Shape | undefined;
}

function leavesOf({ element, children }: SchemaTree, shape: Shape | undefined): Leaf[] {
  if (children.length === 0) return [{ element, shape }];
  const wrapsItems = element.converted_type === 'LIST' || (element.repetition_type === 'REPEATED' && !children[1]);
  return children.flatMap((child) => leavesOf(child, wrapsItems ? shape : shape && fieldOf(shape, child.element.name)));
}

// The reader gives a time of day as a bare number, and stops at the others.
const UNFIT_TYPE = /^(TIME(_|$)|INTERVAL|BSON)/;

/** A struct is read whole, and the reader cannot convert every type. So leaves that may refuse nothing lose theirs. */
function dropUnfitTypes(leaves: Leaf[]): void {
  for (const { element, shape } of leaves) {
    if (!shape) element.converted_type = element.logical_type = undefined;
    // No optional field is a timestamp, so read as one the value is unknown.
    else if (shape.isOptional && UNFIT_TYPE.test(element.converted_type ?? element.logical_type?.type ?? '')) {
      element.converted_type = 'TIMESTAMP_MILLIS';
    }
  }
}

const arrowSchemaOf = (metadata: FileMetaData) =>
  metadata.key_value_metadata?.find(({ key }) => key === 'ARROW:schema')?.value;

/** Parquet has no durations. Arrow's writers store a bare count, and only their own schema has its unit. */
async function readDurationsAsSeconds(metadata: FileMetaData, leaves: Leaf[]): Promise<void> {
  const counts = leaves.filter(({ element, shape }) => shape?.countsSeconds && element.type === 'INT64');
  const arrowSchema = arrowSchemaOf(metadata);
  if (counts.length === 0 || !arrowSchema) return;
  const { durationsIn, storedFields } = await import('./read-arrow.ts');
  const decimals = new Map(durationsIn(storedFields(arrowSchema), REPORT_SHAPE));
  for (const { element, shape } of counts) {
    const scale = shape && decimals.get(shape);
    if (scale) Object.assign(element, { converted_type: 'DECIMAL', scale });
  }
}

async function refuseTimesWithoutZone(metadata: FileMetaData, leaves: Leaf[]): Promise<void> {
  const strict = leaves.filter(({ shape }) => shape && !shape.isOptional).map(({ element }) => element);
  const local = strict.find(({ logical_type: type }) => type?.type === 'TIMESTAMP' && !type.isAdjustedToUTC);
  if (local) throw timeWithoutZone(local.name);

  // INT96 does not say. Arrow's writers keep their own schema beside it, and Spark, Hive and Trino write UTC.
  const int96 = strict.find(({ type }) => type === 'INT96');
  if (!int96) return;
  const arrowSchema = arrowSchemaOf(metadata);
  if (arrowSchema) {
    const arrow = await import('./read-arrow.ts');
    arrow.refuseTimesWithoutZone(arrow.storedFields(arrowSchema), REPORT_SHAPE);
  } else if (!metadata.created_by?.startsWith('parquet-mr')) throw timeWithoutZone(int96.name);
}
