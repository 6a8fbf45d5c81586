import { randomUUID } from 'node:crypto';
import { open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export type Send = (bytes: Buffer) => Promise<void>;

/** Lends a sender that goes at the speed of the disk, and resolves once `send` has taken all that it was given. */
export async function withSpool<Result>(send: Send, use: (spool: Send) => Promise<Result>): Promise<Result> {
  const path = join(tmpdir(), `crawlbook-backup-${randomUUID()}`);
  const file = await open(path, 'ax+', 0o600);
  let size = 0;
  let sending = Promise.resolve();
  let failure: { error: unknown } | undefined;

  async function forward(position: number, length: number): Promise<void> {
    if (failure) return;
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
    if (bytesRead < length) throw new Error('A temporary file was cut short');
    await send(buffer);
  }

  try {
    // Without a name, it goes with this process however that ends.
    await unlink(path);
    const result = await use(async (bytes) => {
      if (failure) throw failure.error;
      const [position, length] = [size, bytes.length];
      size += length;
      await file.appendFile(bytes);
      sending = sending.then(() => forward(position, length)).catch((error: unknown) => void (failure ??= { error }));
    });
    await sending;
    if (failure) throw failure.error;
    return result;
  } catch (error) {
    failure ??= { error };
    throw error;
  } finally {
    await file.close();
  }
}
