// The real service, as `crawlbook serve` runs it, but on a clock that the parent sets. See service-process.ts.
import { execFileSync } from 'node:child_process';
import { pino } from 'pino';

const { isBuilt, overrides, now, killAt } = JSON.parse(process.argv[2]);
const load = (module) => import(isBuilt ? `../../../dist/${module}.js` : `../../../${module}.ts`);

const { STATEMENT_LOG } = process.env;
const armKillSwitch = STATEMENT_LOG && (await import('./kill-switch.js')).watchStatements(STATEMENT_LOG);

/** No file takes a byte any more. The transaction keeps the embedded Postgres from meeting that first. */
const failWritesOf = (statement, { db, clickhouse }) =>
  db.transaction(async () => {
    execFileSync('prlimit', [`--pid=${process.pid}`, '--fsize=0']);
    await clickhouse.query(statement);
    await new Promise(() => {});
  });

let time = now;
let service;
process.on('message', async ({ setClock, killAt, query, command, failingStatement }) => {
  if (command) await service.context.clickhouse.command(command);
  if (failingStatement) await failWritesOf(failingStatement, service.context);
  if (setClock !== undefined) time = setClock;
  if (killAt) armKillSwitch(killAt);
  const rows = query && (await service.context.db.query(query).catch(({ code }) => ({ code })));
  process.send({ rows });
});
process.on('SIGTERM', async () => {
  await service?.stop();
  process.exit(0);
});
// A test that dies must not leave its service behind.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));

if (killAt) armKillSwitch(killAt);
const { readConfig } = await load('server/wiring/config');
const { startService } = await load('server/wiring/service');
const config = { ...readConfig(process.env), ...overrides };
const logger = pino({ level: config.logLevel }, pino.destination({ fd: 2, sync: true }));
service = await startService(config, { now: () => new Date(time) }, logger);
process.send({ url: service.url });
