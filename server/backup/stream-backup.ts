import { PassThrough, type Readable } from 'node:stream';
import type { Stores } from '../../infra/stores.ts';
import { backUpSampler, backUpStores } from './take-backup.ts';
import { newHeader, writeBackup } from './writer.ts';

/** A backup of the running service, made as fast as it is read. It stops if the stream is destroyed. */
export function streamBackup(stores: Stores): Readable {
  const stream = new PassThrough();
  const send = (bytes: Buffer) =>
    new Promise<void>((resolve, reject) => {
      const abandon = () => reject(new Error('The receiver has gone'));
      if (stream.destroyed) return abandon();
      stream.once('close', abandon).write(bytes, (error) => {
        stream.off('close', abandon);
        if (error) reject(error);
        else resolve();
      });
    });
  writeBackup(newHeader(stores.clock.now()), send, async (writer) => {
    await backUpStores(stores, writer);
    await backUpSampler(stores.db, writer);
  }).then(
    () => stream.end(),
    (err: Error) => {
      stores.logger[stream.destroyed ? 'warn' : 'error']({ err }, 'A backup was not completed');
      stream.destroy(err);
    },
  );
  return stream;
}
