import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';

// The same from src and from dist.
const PACKAGE_ROOT = new URL('../../', import.meta.url);

export const DASHBOARD_FOLDER = fileURLToPath(new URL('dist/dashboard/', PACKAGE_ROOT));
export const SAMPLER_DASHBOARD_FOLDER = fileURLToPath(new URL('dist/sampler-dashboard/', PACKAGE_ROOT));
export const SETTINGS_AFTER_POWER_CUT = fileURLToPath(new URL('sql/clickhouse/after-power-cut.xml', PACKAGE_ROOT));

export const manifest = z
  .object({ version: z.string(), description: z.string() })
  .parse(JSON.parse(readFileSync(new URL('package.json', PACKAGE_ROOT), 'utf8')));
