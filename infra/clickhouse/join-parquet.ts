// A Parquet file is "PAR1", its row groups, a footer that says where they are, the footer's length and "PAR1" again.
// The footer is a FileMetaData in Thrift's compact protocol. A path names a value in it by parquet.thrift's field ids.
// This is hand-written because hyparquet-writer writes a footer only from decoded objects: those of every column of
// every row group would be held until the end, and their statistics converted twice. Here they stay bytes.
const MAGIC = Buffer.from('PAR1');
const ROW_COUNT = '.3';
const ROW_GROUPS = '.4';
const ROW_GROUP = '.4[]';
const ORDINAL = '.4[].7';
/** Of a row group, a column chunk, and the chunk's data, index and dictionary pages. */
const OFFSETS = new Set(['.4[].5', '.4[].1[].2', '.4[].1[].3.9', '.4[].1[].3.10', '.4[].1[].3.11']);

/**
 * Joins Parquet files of one schema into one, without decoding a value. They must have no page index or Bloom filter,
 * whose offsets are not moved. The footer comes last, so no reader opens a result that was cut short.
 */
export async function* joinParquet(files: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const rowGroups: Buffer[] = [];
  let firstFooter: Buffer | undefined;
  let rowCount = 0;
  let shift = 0;

  for await (const file of files) {
    const footerEnd = file.length - MAGIC.length - 4;
    const footerStart = footerEnd - file.readUInt32LE(footerEnd);
    const footer = rewrite(file.subarray(footerStart, footerEnd), (path, value) => {
      if (path === ROW_COUNT) rowCount += readInteger(value);
      if (path === ROW_GROUP) rowGroups.push(value);
      if (path === ORDINAL) return integer(rowGroups.length);
      // An offset of 0 is one that was not set.
      return OFFSETS.has(path) && readInteger(value) > 0 ? integer(readInteger(value) + shift) : undefined;
    });
    yield file.subarray(firstFooter ? MAGIC.length : 0, footerStart);
    firstFooter ??= footer;
    shift += footerStart - MAGIC.length;
  }
  if (!firstFooter) throw new Error('There is no Parquet file to join');

  const footer = rewrite(firstFooter, (path) => {
    if (path === ROW_COUNT) return integer(rowCount);
    return path === ROW_GROUPS ? listOfStructs(rowGroups) : undefined;
  });
  const length = Buffer.alloc(4);
  length.writeUInt32LE(footer.length);
  yield Buffer.concat([footer, length, MAGIC]);
}

const THRIFT = { true: 1, false: 2, i8: 3, i16: 4, i32: 5, i64: 6, double: 7, binary: 8, list: 9, struct: 12 };
const SIZE_FOLLOWS = 15;

/** Copies a struct. `replace` sees each value after those inside it, and may give other bytes for it. */
function rewrite(bytes: Buffer, replace: (path: string, value: Buffer) => Buffer | undefined): Buffer {
  let at = 0;
  const take = (length: number) => bytes.subarray(at, (at += length));
  const takeVarint = () => take(bytes.subarray(at).findIndex((byte) => byte < 128) + 1);

  function takeValue(type: number, path: string): Buffer {
    const value = Buffer.concat([...partsOf(type, path)]);
    return replace(path, value) ?? value;
  }

  function* partsOf(type: number, path: string): Generator<Buffer, void, void> {
    switch (type) {
      case THRIFT.true:
      case THRIFT.false:
        // The header of its field holds it.
        return;
      case THRIFT.i8:
        return yield take(1);
      case THRIFT.i16:
      case THRIFT.i32:
      case THRIFT.i64:
        return yield takeVarint();
      case THRIFT.double:
        return yield take(8);
      case THRIFT.binary: {
        const length = takeVarint();
        return yield* [length, take(readVarint(length))];
      }
      case THRIFT.list: {
        const header = bytes.readUInt8(at);
        yield take(1);
        const longSize = header >> 4 === SIZE_FOLLOWS ? takeVarint() : undefined;
        if (longSize) yield longSize;
        const size = longSize ? readVarint(longSize) : header >> 4;
        for (let item = 0; item < size; item++) yield takeValue(header & 15, `${path}[]`);
        return;
      }
      case THRIFT.struct:
        for (let id = 0; ;) {
          const header = bytes.readUInt8(at);
          yield take(1);
          if (header === 0) return;
          const longId = header >> 4 === 0 ? takeVarint() : undefined;
          if (longId) yield longId;
          id = longId ? readInteger(longId) : id + (header >> 4);
          yield takeValue(header & 15, `${path}.${id}`);
        }
      default:
        throw new Error(`A Parquet footer has a value of the Thrift type ${type} at ${path}`);
    }
  }

  return takeValue(THRIFT.struct, '');
}

// Arithmetic, since offsets pass the 32 bits that shifts work on.
const readVarint = (bytes: Buffer): number => bytes.reduceRight((high, byte) => high * 128 + (byte % 128), 0);
const varint = (value: number): number[] =>
  value < 128 ? [value] : [128 + (value % 128), ...varint(Math.floor(value / 128))];

// Zigzag encoding doubles a number that is not negative.
const readInteger = (bytes: Buffer): number => readVarint(bytes) / 2;
const integer = (value: number): Buffer => Buffer.from(varint(value * 2));

const listOfStructs = (structs: Buffer[]): Buffer =>
  Buffer.concat([Buffer.from([(SIZE_FOLLOWS << 4) | THRIFT.struct, ...varint(structs.length)]), ...structs]);
