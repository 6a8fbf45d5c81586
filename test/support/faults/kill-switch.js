import { writeSync } from 'node:fs';

/**
 * Sends this process SIGKILL at the `step`-th edge (start or end) of a statement that runs beneath `within`, a pattern
 * for a frame of the stack. The drivers are watched rather than the product, which so runs unchanged.
 */
export async function armKillSwitch({ within, step }) {
  const pattern = new RegExp(within);
  let edges = 0;
  Error.stackTraceLimit = 100;

  function passEdge(edge, statement) {
    if (++edges < step) return;
    const sql = String(statement?.query ?? statement?.text ?? statement).replace(/\s+/g, ' ');
    writeSync(2, `\nKILLED ${edge} ${sql.slice(0, 100)}\n`);
    process.kill(process.pid, 'SIGKILL');
  }

  function watch(owner, method) {
    const original = owner[method];
    owner[method] = function (...args) {
      if (!pattern.test(new Error().stack)) return original.apply(this, args);
      passEdge('before', args[0]);
      const result = original.apply(this, args);
      return result?.then ? result.finally(() => passEdge('after', args[0])) : result;
    };
  }

  const { default: pg } = await import('pg');
  watch(pg.Client.prototype, 'query');
  const { ClickHouseClient } = await import('@clickhouse/client');
  for (const method of ['query', 'command', 'exec']) watch(ClickHouseClient.prototype, method);
}
