import { writeSync } from 'node:fs';
import { createClient } from '@clickhouse/client';
import { PGlite } from '@electric-sql/pglite';

/**
 * Sends this process SIGKILL at the `step`-th start or end of a statement whose stack matches `within`. At a start it
 * first lets the statement run for up to `lateMs`. It watches the embedded stores' drivers, so the product is unchanged.
 */
export function armKillSwitch({ within, step, lateMs = 0 }) {
  Error.stackTraceLimit = 100;
  const isWithin = () => new RegExp(within).test(new Error().stack);
  let edges = 0;

  function die(when, statement) {
    const sql = typeof statement === 'function' ? 'a transaction' : (statement.query ?? statement);
    writeSync(2, `\nKilled ${when} ${sql.replace(/--.*/g, '').replace(/\s+/g, ' ').trim().slice(0, 80)}\n`);
    process.kill(process.pid, 'SIGKILL');
  }

  function watch(owner, method, counts) {
    const original = owner[method];
    owner[method] = function (statement, ...rest) {
      const run = () => original.call(this, statement, ...rest);
      if (!counts()) return run();
      if (++edges === step) {
        if (lateMs === 0) die('before', statement);
        setTimeout(die, lateMs, 'during', statement);
      }
      return run().finally(() => ++edges >= step && die('after', statement));
    };
  }

  // Making a client connects to nothing. Its class is not the one that the package exports.
  const clickhouse = Object.getPrototypeOf(createClient());
  for (const method of ['query', 'command', 'exec']) watch(clickhouse, method, isWithin);
  const { transaction } = PGlite.prototype;
  // The stack of a transaction's statements does not reach back to its caller.
  PGlite.prototype.transaction = function (work) {
    const isAllWithin = isWithin();
    return transaction.call(this, (tx) => {
      for (const method of ['query', 'exec']) watch(tx, method, () => isAllWithin || isWithin());
      return work(tx);
    });
  };
  for (const method of ['query', 'transaction']) watch(PGlite.prototype, method, isWithin);
}
