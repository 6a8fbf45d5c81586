import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { constants, gzip } from 'node:zlib';
import { toBusinessTime } from '../../core/business-day.ts';
import { manifest } from '../../infra/files/package-files.ts';
import { FORMAT, FORMAT_VERSION, type Header, type WriteBlock } from './format.ts';
import { withSpool, type Send } from './spool.ts';

const compress = promisify(gzip);
const COMPRESSION = { level: constants.Z_BEST_SPEED, chunkSize: 1024 * 1024 };

export interface BackupWriter {
  write: WriteBlock;
  /** For work that holds others up: its writes do not wait for the receiver. */
  withoutWaiting<Result>(work: () => Promise<Result>): Promise<Result>;
}

export const newHeader = (now: Date): Header => ({
  format: FORMAT,
  format_version: FORMAT_VERSION,
  crawlbook_version: manifest.version,
  created_at: toBusinessTime(now),
});

/** Sends a backup of the blocks that `fill` writes, one at a time. Only if that succeeds does it get its last line. */
export async function writeBackup(
  header: Header,
  send: Send,
  fill: (writer: BackupWriter) => Promise<void>,
): Promise<void> {
  const hash = createHash('sha256');
  let sendNext = send;

  async function put(line: object, body: Buffer = Buffer.alloc(0)): Promise<void> {
    const bytes = Buffer.concat([Buffer.from(`${JSON.stringify(line)}\n`), body]);
    hash.update(bytes);
    await sendNext(await compress(bytes, COMPRESSION));
  }

  await put(header);
  await fill({
    write: ({ body, ...head }) => put({ ...head, bytes: body?.length ?? 0 }, body),
    withoutWaiting: (work) =>
      withSpool(send, (spool) => {
        sendNext = spool;
        return work().finally(() => (sendNext = send));
      }),
  });
  await put({ kind: 'end', sha256: hash.copy().digest('hex') });
}
