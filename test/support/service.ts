import { pino } from 'pino';
import { afterAll, beforeAll, expect } from 'vitest';
import { SETTINGS } from '../../infra/clickhouse/clickhouse.ts';
import { COST } from '../../people/passwords.ts';
import { startService } from '../../server/wiring/service.ts';
import { isOnServers, provisionStorage } from './adapters.ts';
import { ADMIN_TOKEN, createClient } from './client.ts';
import { createClock } from './clock.ts';

// The tests hash hundreds of passwords. Commands, which run in processes of their own, still pay the real cost.
Object.assign(COST, { N: 2 ** 10, p: 1 });

// ClickHouse turns an expression into machine code on its third use, which an embedded engine that lives for one file
// never earns back. The servers, and services in processes of their own, keep the defaults.
if (!isOnServers) {
  for (const kind of ['expression', 'aggregate_expression', 'sort_description'])
    SETTINGS[`min_count_to_compile_${kind}`] = '100';
  // On so few rows, handing work to other threads and watching it cost more than they save.
  Object.assign(SETTINGS, {
    max_threads: 1,
    local_filesystem_read_method: 'pread',
    query_profiler_real_time_period_ns: 0,
    query_profiler_cpu_time_period_ns: 0,
    memory_profiler_step: 0,
    log_queries: 0,
    log_processors_profiles: 0,
  });
}

export { ADMIN_TOKEN };

/** Where the counts that triggers keep differ from the rows. Every file ends with this, so it follows all kinds of change. */
const MISCOUNTED = `
  SELECT package_id, kind, sum(size) AS excess FROM (
    SELECT package_id, ARRAY[platform, source_type, is_sample::text, has_failed::text] AS kind, size FROM schedule_count
    UNION ALL
    SELECT package_id, ARRAY[platform, source_type, is_sample::text, (status = 'error')::text], -1 FROM schedule_policy
    WHERE enabled AND status NOT IN ('draft', 'paused', 'completed', 'deleted')
    UNION ALL
    SELECT package_id, ARRAY[platform, source_type, category_l1, category_l3] COLLATE "default", size FROM source_count
    UNION ALL
    SELECT package_id, ARRAY[platform, source_type, category_l1, category_l3] COLLATE "default", -1 FROM source
    WHERE deleted_at IS NULL
  ) counted GROUP BY package_id, kind HAVING sum(size) <> 0`;

/**
 * The real service on empty storage and a test clock, for one test file: the embedded warehouse allows a process
 * only one folder. The object is filled in before the first test, with an admin's client among its members.
 */
export function useService({ start, config = {} } = {}) {
  const clock = createClock(start);
  const logger = pino({ level: process.env.TEST_LOG_LEVEL ?? 'error' });
  let storage;
  let running;

  async function launch() {
    service.config = { host: '127.0.0.1', port: 0, adminToken: ADMIN_TOKEN, ...storage.config, ...config };
    running = await startService(service.config, clock, logger);
    const { stop, ...parts } = running;
    Object.assign(service, parts, createClient(running.url, ADMIN_TOKEN));
  }

  const service = {
    clock,
    /** A client with another token, or with none. */
    as: (token) => createClient(running.url, token),
    async restart(whileDown = () => {}) {
      await running.stop();
      await whileDown();
      await launch();
    },
  };

  beforeAll(async () => {
    storage = await provisionStorage();
    await launch();
  });
  afterAll(async () => {
    try {
      if (running) expect(await running.context.db.query(MISCOUNTED)).toEqual([]);
    } finally {
      await running?.stop();
      await storage?.dispose();
    }
  });
  return service;
}
