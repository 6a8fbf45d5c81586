import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { z } from 'zod';

// By the package's own name, since the source and its build in dist/ lie at different depths.
export const PACKAGE_ROOT = new URL(
  '.',
  pathToFileURL(createRequire(import.meta.url).resolve('crawlbook/package.json')),
);

export const DASHBOARD_FOLDER = fileURLToPath(new URL('dist/dashboard/', PACKAGE_ROOT));
export const SAMPLER_DASHBOARD_FOLDER = fileURLToPath(new URL('dist/sampler-dashboard/', PACKAGE_ROOT));
export const SETTINGS_AFTER_POWER_CUT = fileURLToPath(new URL('sql/clickhouse/after-power-cut.xml', PACKAGE_ROOT));

export const manifest = z
  .object({ version: z.string(), description: z.string() })
  .parse(JSON.parse(readFileSync(new URL('package.json', PACKAGE_ROOT), 'utf8')));
