// Watches the statements that reach the embedded stores' drivers, so the product is unchanged and its code may move.
import { appendFileSync, writeSync } from 'node:fs';
import { createClient } from '@clickhouse/client';
import { PGlite } from '@electric-sql/pglite';

/** On one line and between spaces, so that a part of a statement matches only whole words. */
export const normalized = (sql) => ` ${sql.replace(/--.*/g, '')} `.replace(/\s+/g, ' ');

/**
 * Appends each distinct statement to `logFile`, and gives the function that arms the switch. Armed, it waits for a
 * statement that contains each of `statements` in turn, and sends this process SIGKILL at the last one. `when` is
 * `before`, `during` (at most `lateMs` into it), `after`, or `committed` (with its transaction, if it is in one).
 */
export function watchStatements(logFile) {
  const logged = new Set();
  let awaited = [];
  let moment;

  function die(when, sql) {
    writeSync(2, `\nKilled (${when}):${sql.slice(0, 80)}\n`);
    process.kill(process.pid, 'SIGKILL');
  }

  function watch(owner, method, atCommit = (end) => end()) {
    const original = owner[method];
    owner[method] = function (statement, ...rest) {
      const run = () => original.call(this, statement, ...rest);
      const sql = normalized(statement.query ?? statement);
      if (!logged.has(sql)) appendFileSync(logFile, `${sql}\n`);
      logged.add(sql);
      if (awaited.length === 0 || !sql.includes(awaited[0])) return run();
      awaited.shift();
      if (awaited.length > 0) return run();

      const { when, lateMs } = moment;
      if (when === 'before') die(when, sql);
      if (when === 'during') setTimeout(die, lateMs, when, sql);
      return run().finally(() => (when === 'committed' ? atCommit(() => die(when, sql)) : die('after', sql)));
    };
  }

  // Making a client connects to nothing. Its class is not the one that the package exports.
  const clickhouse = Object.getPrototypeOf(createClient());
  for (const method of ['query', 'command', 'exec']) watch(clickhouse, method);
  watch(PGlite.prototype, 'query');
  const { transaction } = PGlite.prototype;
  PGlite.prototype.transaction = function (work) {
    let end;
    const watched = (tx) => {
      for (const method of ['query', 'exec']) watch(tx, method, (die) => void (end = die));
      return work(tx);
    };
    return transaction.call(this, watched).finally(() => end?.());
  };

  return ({ statements, when, lateMs }) => {
    awaited = statements.map(normalized);
    moment = { when, lateMs };
  };
}
