import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { timeWithoutZone, type Row } from './read-records.ts';

/** Holds one row group at a time. */
export async function* readParquet(path: string): AsyncGenerator<Row> {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  for (const { name, logical_type: type } of metadata.schema) {
    if (type?.type === 'TIMESTAMP' && !type.isAdjustedToUTC) throw timeWithoutZone(name);
  }
  let rowsRead = 0;
  for (const group of metadata.row_groups) {
    const span = { rowStart: rowsRead, rowEnd: rowsRead + Number(group.num_rows) };
    for (const value of await parquetReadObjects({ file, metadata, compressors, ...span })) {
      yield { value, progress: ++rowsRead / Number(metadata.num_rows) };
    }
  }
}
