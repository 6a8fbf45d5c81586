import type { LogReader } from '../log/log.ts';

/** Held by whoever writes to both Postgres and ClickHouse, so that a backup can pause them all. */
export const WRITER_LOCKS = {
  migrate: 'migrate',
  fold: 'fold',
  mirror: 'mirror',
  ofReader: (reader: LogReader) => `log reader ${reader}`,
};
