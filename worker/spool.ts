import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Logger } from 'pino';
import { CrawlbookError, type CrawlbookClient } from '../client/index.ts';
import { MINUTE } from '../core/clock.ts';
import { messageOf } from '../core/errors.ts';
import { describeShapeFault, parseReport } from '../core/report/parse-report.ts';
import type { RunReport } from '../core/report/run-report.ts';
import { moveDurably } from '../infra/durable-files.ts';
import { backoffMs, createSleeper, pause } from './waiting.ts';

// Answers about the report itself. Any other may be mended by a new token or address, so the report waits.
const REFUSED_FOR_GOOD = new Set<number | null>([400, 409, 413, 422]);
const NUMBER_DIGITS = 12;

export interface Spool {
  /** Resolves once the report is on disk. Reports are delivered in this order. */
  send(report: RunReport): Promise<void>;
  /** Leaves a report for the next start to send, unless `send` gets another of its run first. */
  keepForCrash(report: RunReport): Promise<void>;
  /** Whether the last try at delivering failed. */
  isStuck(): boolean;
  /** Tries once more, for at most `ms`. What is left waits for the next start. */
  close(ms: number): Promise<void>;
}

interface SpoolOptions {
  folder: string;
  client: Pick<CrawlbookClient, 'report'>;
  retryMs: number;
  logger: Logger;
}

const reportsIn = async (folder: string) => (await readdir(folder)).filter((name) => name.endsWith('.json')).sort();

/** The folder must be this process's alone. */
export async function openSpool({ folder, client, retryMs, logger }: SpoolOptions): Promise<Spool> {
  const [open, outbox, refused] = [join(folder, 'open'), join(folder, 'outbox'), join(folder, 'refused')];
  for (const path of [open, outbox, refused]) await mkdir(path, { recursive: true });
  let lastNumber = (await reportsIn(outbox)).reduce((last, name) => Math.max(last, parseInt(name) || 0), 0);
  let failures = 0;
  const sleeper = createSleeper();
  const closing = new AbortController();
  const closed = new AbortController();

  // A run has one file here, so its last report replaces the one kept for a crash in a single step.
  async function write(report: RunReport): Promise<string> {
    const name = `${encodeURIComponent(report.run_id)}.json`;
    await writeFile(join(open, `${name}.part`), `${JSON.stringify(report)}\n`);
    await moveDurably(join(open, `${name}.part`), join(open, name));
    return name;
  }

  const enqueue = (name: string) =>
    moveDurably(join(open, name), join(outbox, `${String(++lastNumber).padStart(NUMBER_DIGITS, '0')}-${name}`));

  async function deliver(name: string): Promise<void> {
    const path = join(outbox, name);
    const setAside = async (reason: string) => {
      await rename(path, join(refused, name));
      logger.error({ file: join(refused, name), reason }, 'A report was refused, and is kept aside');
    };
    const { report, fault } = parseReport(await readFile(path));
    if (fault) return setAside(describeShapeFault(fault));
    try {
      await client.report(report, { signal: closed.signal });
    } catch (error) {
      if (error instanceof CrawlbookError && REFUSED_FOR_GOOD.has(error.status)) return setAside(error.message);
      throw error;
    }
    await rm(path);
  }

  async function keepDelivering(): Promise<void> {
    for (let isLastRound = false; !isLastRound;) {
      isLastRound = closing.signal.aborted;
      try {
        for (const name of await reportsIn(outbox)) await deliver(name);
        failures = 0;
        if (!closing.signal.aborted) await sleeper.sleep(MINUTE);
      } catch (error) {
        logger.warn({ folder: outbox, reason: messageOf(error) }, 'Reports cannot be delivered, and wait on disk');
        await pause(backoffMs(retryMs, ++failures, error), closing.signal);
      }
    }
  }

  for (const name of await readdir(open)) await (name.endsWith('.json') ? enqueue(name) : rm(join(open, name)));
  const delivering = keepDelivering();

  return {
    async send(report) {
      await enqueue(await write(report));
      sleeper.wake();
    },
    keepForCrash: async (report) => void (await write(report)),
    isStuck: () => failures > 0,
    async close(ms) {
      const deadline = setTimeout(() => closed.abort(), ms);
      closing.abort();
      sleeper.wake();
      await delivering;
      clearTimeout(deadline);
    },
  };
}
