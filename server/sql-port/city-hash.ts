// CityHash128 as of version 1.0.2, the checksum of ClickHouse's compressed frames. Later versions of the algorithm give
// other values, and the engine offers only the 64-bit one as a function.
const K0 = 0xc3a5c85c97cb3127n;
const K1 = 0xb492b66fbe98f273n;
const K2 = 0x9ae16a3b2f90404fn;
const K3 = 0xc949d7c7509e6557n;
const MIXER = 0x9ddfea08eb382d69n;

type Pair = [bigint, bigint];

const wrap = (value: bigint) => BigInt.asUintN(64, value);
const rotate = (value: bigint, bits: bigint) => (wrap(value) >> bits) | wrap(value << (64n - bits));
const shiftMix = (value: bigint) => wrap(value) ^ (wrap(value) >> 47n);
const mix = (low: bigint, high: bigint) => wrap(shiftMix((high ^ shiftMix((low ^ high) * MIXER)) * MIXER) * MIXER);

const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const word = (bytes: DataView, at: number) => bytes.getBigUint64(at, true);

/** Of at least 8 bytes, which a frame's header alone exceeds. */
export function cityHash128(bytes: Uint8Array): Buffer {
  const head = viewOf(bytes);
  const isTiny = bytes.length < 16;
  const seed: Pair = isTiny
    ? [word(head, 0) ^ wrap(BigInt(bytes.length) * K0), word(head, bytes.length - 8) ^ K1]
    : [word(head, 0) ^ K3, word(head, 8)];
  const rest = viewOf(bytes.subarray(16));
  const [low, high] = rest.byteLength < 128 ? hashShort(rest, seed) : hashLong(rest, seed);
  const hash = Buffer.alloc(16);
  hash.writeBigUInt64LE(wrap(low), 0);
  hash.writeBigUInt64LE(wrap(high), 8);
  return hash;
}

function hashUpTo16(bytes: DataView): bigint {
  const size = bytes.byteLength;
  const length = BigInt(size);
  if (size > 8) return mix(word(bytes, 0), rotate(word(bytes, size - 8) + length, length)) ^ word(bytes, size - 8);
  const half = (at: number) => BigInt(bytes.getUint32(at, true));
  if (size >= 4) return mix(length + (half(0) << 3n), half(size - 4));
  if (size === 0) return K2;
  const byte = (at: number) => BigInt(bytes.getUint8(at));
  return wrap(shiftMix(((byte(0) + (byte(size >> 1) << 8n)) * K2) ^ ((length + (byte(size - 1) << 2n)) * K3)) * K2);
}

function hashShort(bytes: DataView, [a, b]: Pair): Pair {
  const size = bytes.byteLength;
  let c, d;
  if (size <= 16) {
    a = shiftMix(a * K1) * K1;
    c = b * K1 + hashUpTo16(bytes);
    d = shiftMix(a + (size >= 8 ? word(bytes, 0) : c));
  } else {
    c = mix(word(bytes, size - 8) + K1, a);
    d = mix(b + BigInt(size), c + word(bytes, size - 16));
    a += d;
    for (let at = 0; at < size - 16; at += 16) {
      a = wrap((a ^ (shiftMix(word(bytes, at) * K1) * K1)) * K1);
      b ^= a;
      c = wrap((c ^ (shiftMix(word(bytes, at + 8) * K1) * K1)) * K1);
      d ^= c;
    }
  }
  const [first, second] = [mix(a, c), mix(d, b)];
  return [first ^ second, mix(second, first)];
}

function hash32(bytes: DataView, at: number, a: bigint, b: bigint): Pair {
  const last = word(bytes, at + 24);
  const start = wrap(a + word(bytes, at));
  const sum = wrap(start + word(bytes, at + 8) + word(bytes, at + 16));
  return [wrap(sum + last), wrap(rotate(b + start + last, 21n) + rotate(sum, 44n) + start)];
}

function hashLong(bytes: DataView, [x, y]: Pair): Pair {
  const size = bytes.byteLength;
  const tail = size % 128;
  let z = wrap(BigInt(size) * K1);
  const first = wrap(rotate(y ^ K1, 49n) * K1 + word(bytes, 0));
  let v: Pair = [first, wrap(rotate(first, 42n) * K1 + word(bytes, 8))];
  let w: Pair = [wrap(rotate(y + z, 35n) * K1 + x), wrap(rotate(x + word(bytes, 88), 53n) * K1)];
  for (let at = 0; at < size - tail; at += 64) {
    const nextZ = wrap(rotate(x + y + v[0] + word(bytes, at + 16), 37n) * K1) ^ w[1];
    y = wrap(rotate(y + v[1] + word(bytes, at + 48), 42n) * K1) ^ v[0];
    x = rotate(z ^ w[0], 33n);
    z = nextZ;
    v = hash32(bytes, at, wrap(v[1] * K1), z + w[0]);
    w = hash32(bytes, at + 32, x + w[1], y);
  }
  y += rotate(w[0], 37n) * K0 + z;
  x += rotate(v[0] + z, 49n) * K0;
  for (let at = size - 32; at > size - tail - 32; at -= 32) {
    y = rotate(y - x, 42n) * K0 + v[1];
    w[0] += word(bytes, at + 16);
    x = rotate(x, 49n) * K0 + w[0];
    w[0] += v[0];
    v = hash32(bytes, at, ...v);
  }
  x = mix(x, v[0]);
  y = mix(y, w[0]);
  return [mix(x + v[1], w[1]) + y, mix(x + w[1], y + v[1])];
}
