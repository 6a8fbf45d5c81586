/** Bytes of a video's hash. */
export const VIDEO_BYTES = 8;

export interface WrittenVideos {
  source_id: string;
  /** Their hashes, end to end. One may be repeated. */
  videos: DataView;
}

/** Reads RowBinary rows of `(String, Array(UInt64))`. The videos stay where they are in `bytes`. */
export function parseWrittenVideos(bytes: Buffer): WrittenVideos[] {
  let offset = 0;

  // A length comes in groups of seven bits, the lowest first.
  function readLength(): number {
    for (let length = 0, scale = 1; ; scale *= 128) {
      const byte = bytes.readUInt8(offset++);
      length += (byte % 128) * scale;
      if (byte < 128) return length;
    }
  }

  function take(length: number): Buffer {
    if (offset + length > bytes.length) throw new Error("The warehouse's list of written videos is cut short");
    return bytes.subarray(offset, (offset += length));
  }

  const rows: WrittenVideos[] = [];
  while (offset < bytes.length) {
    const source_id = take(readLength()).toString();
    const { buffer, byteOffset, length } = take(readLength() * VIDEO_BYTES);
    rows.push({ source_id, videos: new DataView(buffer, byteOffset, length) });
  }
  return rows;
}
