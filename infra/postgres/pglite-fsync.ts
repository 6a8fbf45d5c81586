import { fsyncSync } from 'node:fs';
import { PGlite, type Extension } from '@electric-sql/pglite';

/** The part of Emscripten's bridge to Node's files that is used here. */
interface WithNodeFiles {
  NODEFS: {
    stream_ops: { fsync?: (stream: { nfd: number }) => number };
    tryFSOperation(operation: () => void): void;
  };
}

/** PGlite's own, without the `-F` that turns fsync off. Emscripten ignores `fdatasync`, Postgres's choice for its WAL. */
export const START_WITH_FSYNC = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
  ...['-c', 'wal_sync_method=fsync'],
];

/** Emscripten hands `fsync` to the file system, whose bridge to Node has none. This gives it one. */
export const realFsync: Extension = {
  name: 'fsync',
  setup: async (_, options: { preRun: unknown[] }) => ({
    emscriptenOpts: { ...options, preRun: [...options.preRun, addFsync] },
  }),
};

function addFsync({ NODEFS }: WithNodeFiles): void {
  NODEFS.stream_ops.fsync = ({ nfd }) => {
    NODEFS.tryFSOperation(() => fsyncSync(nfd));
    return 0;
  };
}
