import { randomUUID } from 'node:crypto';
import { open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import PQueue from 'p-queue';

export type Send = (bytes: Buffer) => Promise<void>;

/** Gives `use` a sender that buffers in a temporary file. Resolves once `send` has taken everything from there. */
export async function withSpool<Result>(send: Send, use: (spool: Send) => Promise<Result>): Promise<Result> {
  const path = join(tmpdir(), `crawlbook-backup-${randomUUID()}`);
  const file = await open(path, 'ax+', 0o600);
  let size = 0;
  const sending = new PQueue({ concurrency: 1 });
  let failure: { error: unknown } | undefined;

  async function forward(position: number, length: number): Promise<void> {
    if (failure) return;
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
    if (bytesRead < length) throw new Error('A temporary file was cut short');
    await send(buffer);
  }

  try {
    // An unlinked file is freed when the process ends, even by a crash.
    await unlink(path);
    const result = await use(async (bytes) => {
      if (failure) throw failure.error;
      const [position, length] = [size, bytes.length];
      size += length;
      await file.appendFile(bytes);
      void sending.add(() => forward(position, length).catch((error: unknown) => void (failure ??= { error })));
    });
    await sending.onIdle();
    if (failure) throw failure.error;
    return result;
  } catch (error) {
    failure ??= { error };
    throw error;
  } finally {
    await file.close();
  }
}
