// The buffers that an export's bytes pass through. Gigabytes of new ones would keep the garbage collector busy.
export const PIECE_BYTES = 512 * 1024;
const MOST_SPARE = 16;

const lent = new WeakSet<Buffer>();
const spare: Buffer[] = [];

/** It need not be given back. */
export function takePiece(): Buffer {
  const piece = spare.pop() ?? Buffer.allocUnsafe(PIECE_BYTES);
  lent.add(piece);
  return piece;
}

/** Nobody may read it afterwards. A buffer from elsewhere is left alone. */
export function giveBackPiece(piece: Buffer): void {
  if (lent.delete(piece) && spare.length < MOST_SPARE) spare.push(piece);
}
