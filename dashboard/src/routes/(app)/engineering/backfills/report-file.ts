import { backfills } from '$lib/messages/backfills';

/** The most that the server takes in one request. */
export const MAX_MEGABYTES = 64;

// The first bytes of gzip, Parquet, an Arrow file, an Arrow stream and UTF-16.
const OTHER_FORMATS = ['\x1f\x8b', 'PAR1', 'ARROW1', '\xff\xff', '\xff\xfe', '\xfe\xff'];

/** A copy of the file, so that what is loaded is what the dry run saw. Refuses what only the command can load. */
export async function readReportFile(file: File): Promise<File> {
  const { name } = file;
  if (file.size > MAX_MEGABYTES * 2 ** 20) throw new Error(backfills.tooLarge({ name, megabytes: MAX_MEGABYTES }));
  const bytes = new Uint8Array(await file.arrayBuffer());
  const start = String.fromCharCode(...bytes.subarray(0, 8));
  if (OTHER_FORMATS.some((mark) => start.startsWith(mark))) throw new Error(backfills.otherFormat({ name }));
  return new File([bytes], name, { type: 'application/x-ndjson' });
}
