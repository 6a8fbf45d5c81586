import { promisify } from 'node:util';
import { crc32, inflateRawSync } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { MAX_UNPACKED_BYTES } from '../../core/contracts/imports.ts';
import { AppError } from '../../core/errors.ts';
import { encryptedFile } from './grid.ts';

const MAX_PARTS = 5000;
const DEFLATED = 8;
// Pictures and other attachments hold no cells, and stay packed.
const NEEDED_PART = /\.(xml|rels)$/i;

const tooLarge = (what: string): AppError =>
  new AppError('too_large', 'WORKBOOK_TOO_LARGE', `A workbook may ${what}. Split it, or save the sheet as CSV.`);

/** The XML parts of a zip archive, by path. The sizes that the archive declares play no part in the limit. */
export async function unpackWorkbook(bytes: Buffer): Promise<Map<string, Buffer>> {
  const open = promisify<Buffer, yauzl.Options, ZipFile>(yauzl.fromBuffer);
  const zip = await open(bytes, { validateEntrySizes: false });
  const parts = new Map<string, Buffer>();
  let room = MAX_UNPACKED_BYTES;
  for (const entry of await entriesOf(zip)) {
    if (!NEEDED_PART.test(entry.fileName)) continue;
    if (entry.isEncrypted()) throw encryptedFile();
    const packed = packedBytesOf(bytes, entry);
    const part = entry.compressionMethod === DEFLATED ? inflateWithin(packed, room) : packed;
    if (!part || part.length > room) throw tooLarge(`unpack to at most ${MAX_UNPACKED_BYTES / 1024 ** 2} MB`);
    if (crc32(part) !== entry.crc32) throw new Error(`${entry.fileName} fails its checksum`);
    room -= part.length;
    parts.set(entry.fileName, part);
  }
  return parts;
}

const entriesOf = (zip: ZipFile): Promise<Entry[]> =>
  new Promise((resolve, reject) => {
    const entries: Entry[] = [];
    zip.on('error', reject).on('end', () => resolve(entries));
    zip.on('entry', (entry: Entry) => {
      if (entries.push(entry) <= MAX_PARTS) return;
      zip.close();
      reject(tooLarge(`have at most ${MAX_PARTS} parts`));
    });
  });

/** They follow the entry's local header: 30 bytes, of which the last four give the lengths of two more fields. */
function packedBytesOf(archive: Buffer, { relativeOffsetOfLocalHeader: header, compressedSize }: Entry): Buffer {
  const start = header + 30 + archive.readUInt16LE(header + 26) + archive.readUInt16LE(header + 28);
  return archive.subarray(start, start + compressedSize);
}

function inflateWithin(packed: Buffer, room: number): Buffer | null {
  try {
    return inflateRawSync(packed, { maxOutputLength: room + 1, chunkSize: 256 * 1024 });
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}
