import { writeSync } from 'node:fs';
import { SECOND } from '../../core/clock.ts';
import type { ClickHouse } from './clickhouse.ts';
import { noteLostWrites } from './power-cut.ts';

const FAILED_WRITES = "SELECT value FROM system.events WHERE event = 'WriteBufferFromFileDescriptorWriteFailed'";
// For merges. Well within the `old_parts_lifetime` of the stored reports.
const CHECK_EVERY_MS = 2 * SECOND;

/**
 * When a write to a file fails, as on a full disk, chdb only counts it: the insert or merge succeeds, and leaves a part
 * that cannot be read. Only a start sets such a part aside, so the process ends before anything relies on it.
 */
export function exitOnTornWrites(clickhouse: ClickHouse, folder: string): ClickHouse {
  async function check(): Promise<void> {
    if ((await clickhouse.query(FAILED_WRITES)).length === 0) return;
    try {
      noteLostWrites(folder);
      writeSync(
        2,
        `crawlbook: The embedded ClickHouse cannot go on: a write to ${folder} failed, as on a full disk. Mend that and start again.\n`,
      );
    } finally {
      process.exit(1);
    }
  }

  let checking: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    checking ??= Promise.allSettled([check()]).then(() => (checking = undefined));
  }, CHECK_EVERY_MS).unref();

  return {
    ...clickhouse,
    command: (sql, parameters) => clickhouse.command(sql, parameters).finally(check),
    insert: (table, jsonRows) => clickhouse.insert(table, jsonRows).finally(check),
    async close() {
      clearInterval(timer);
      await Promise.allSettled([checking, check()]);
      await clickhouse.close();
    },
  };
}
