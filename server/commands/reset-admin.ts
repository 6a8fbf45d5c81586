import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { systemClock } from '../../core/clock.ts';
import { newPassword, shortName } from '../../core/contracts/people.ts';
import { AppError } from '../../core/errors.ts';
import { lockFolder } from '../../infra/disk.ts';
import { newSecret } from '../../infra/http/credentials.ts';
import { attempt, createTeardown, StartupError, type Teardown } from '../../infra/lifecycle.ts';
import { createLogger } from '../../infra/logger.ts';
import { migratePostgres } from '../../infra/migrations.ts';
import type { Database } from '../../infra/postgres/database.ts';
import { openPGlite } from '../../infra/postgres/embedded.ts';
import { openPostgres } from '../../infra/postgres/server.ts';
import { restoreAdmin } from '../../people/manage-users.ts';
import { readConfig, type Config, type Flags } from '../wiring/config.ts';

const FOLDER_IN_USE_ADVICE =
  'Stop that server, run this command, and start it again. ' +
  'Or leave it running and set the password with an admin token: POST /api/v1/users/{user_id}/password.';

const credentialsSchema = z.object({ username: shortName.optional(), password: newPassword });

export async function resetAdmin(flags: Flags & { username?: string; passwordStdin?: boolean }): Promise<void> {
  const config = readConfig(process.env, flags);
  const password = flags.passwordStdin ? (await text(process.stdin)).replace(/\r?\n$/, '') : newSecret();
  const { data, error } = credentialsSchema.safeParse({ username: flags.username, password });
  if (error)
    throw new StartupError(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '));

  const teardown = createTeardown();
  try {
    const where = config.databaseUrl ? 'at DATABASE_URL' : `in ${config.dataDir} (CRAWLBOOK_DATA_DIR)`;
    const { username } = await attempt(`reset the admin ${where}`, async () => {
      const db = config.databaseUrl
        ? openPostgres(config.databaseUrl, createLogger(config.logLevel))
        : await openEmbedded(config, teardown);
      teardown.add(() => db.close());
      await migratePostgres(db);
      return restoreAdmin(db, systemClock, data.username, data.password);
    });
    console.log(`${username} is an admin with a new password, and is signed out everywhere.`);
    if (!flags.passwordStdin) console.log(`Password: ${password}`);
  } finally {
    await teardown.run();
  }
}

function openEmbedded({ dataDir }: Config, teardown: Teardown): Promise<Database> {
  const folder = join(dataDir, 'postgres');
  // A mistyped folder must not become a new, empty installation.
  if (!existsSync(folder)) throw new Error("it holds no database. Give the server's --data-dir or DATABASE_URL.");
  try {
    const lock = lockFolder(dataDir);
    teardown.add(() => lock.release());
  } catch (cause) {
    throw cause instanceof AppError ? new Error(`${cause.message} ${FOLDER_IN_USE_ADVICE}`, { cause }) : cause;
  }
  return openPGlite(folder);
}
