// A client that names its revision of the protocol expects more in each Native block than the engine prints otherwise,
// and the embedded engine cannot be told a revision. Its format Buffers has the same columns with their sizes, so the
// blocks can be put together here without knowing any type.

/** Before it, clients could not read LowCardinality. */
export const OLDEST_NATIVE_REVISION = 54405;
const REVISION_WITH_SERIALIZATION_KIND = 54454;

/** No overflow, and no bucket. */
const BLOCK_INFO = Buffer.from([1, 0, 2, 0xff, 0xff, 0xff, 0xff, 0]);
const USUAL_SERIALIZATION = Buffer.from([0]);

function varint(value: number): Buffer {
  const bytes = [];
  for (; value >= 0x80; value >>>= 7) bytes.push((value & 0x7f) | 0x80);
  return Buffer.from([...bytes, value]);
}

const sized = (text: string) => [varint(Buffer.byteLength(text)), Buffer.from(text)];

export function toNativeBlocks(buffers: Buffer, columns: { name: string; type: string }[], revision: number): Buffer {
  const pieces: Buffer[] = [];
  let at = 0;
  const take = (bytes: number) => buffers.subarray(at, (at += bytes));
  const takeCount = () => Number(take(8).readBigUInt64LE());
  while (at < buffers.length) {
    pieces.push(BLOCK_INFO, varint(takeCount()), varint(takeCount()));
    for (const { name, type } of columns) {
      pieces.push(...sized(name), ...sized(type));
      if (revision >= REVISION_WITH_SERIALIZATION_KIND) pieces.push(USUAL_SERIALIZATION);
      pieces.push(take(takeCount()));
    }
  }
  return Buffer.concat(pieces);
}
