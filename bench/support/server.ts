import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { createClient } from '../../test/support/client.ts';

const THIS_CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

/** The built server in a process of its own, on an empty data folder. DATABASE_URL and the like are passed on. */
export async function startServer(env = {}, checkout = THIS_CHECKOUT, command = ['serve']) {
  const dataDir = mkdtempSync(join(tmpdir(), 'crawlbook-bench-'));
  const token = randomUUID();
  const child = spawn(process.execPath, [join(checkout, 'bin', 'crawlbook.js'), ...command], {
    env: {
      ...process.env,
      PORT: '0',
      LOG_LEVEL: 'error',
      CRAWLBOOK_DATA_DIR: dataDir,
      CRAWLBOOK_ADMIN_TOKEN: token,
      ...env,
    },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');

  async function stop() {
    child.kill('SIGTERM');
    await exited;
    rmSync(dataDir, { recursive: true, force: true });
  }

  for await (const line of createInterface({ input: child.stdout })) {
    const url = /ready at (\S+)/.exec(line)?.[1];
    if (url) return { url, token, dataDir, pid: child.pid, stop, ...createClient(url, token) };
  }
  await stop();
  throw new Error('The server did not start');
}
