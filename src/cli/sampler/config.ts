import { join } from 'node:path';
import { z } from 'zod';
import { readConfig, type Config, type Flags } from '../config.ts';
import { StartupError } from '../startup-error.ts';
import { filePath, isHttpUrl, readVariables, textWhere, withoutBlanks } from '../variables.ts';

const DEFAULT_PORT = '3100';

export interface SamplerConfig extends Pick<
  Config,
  'host' | 'port' | 'dataDir' | 'adminToken' | 'databaseUrl' | 'publicUrl' | 'trustedProxies' | 'logLevel'
> {
  partnerToken?: string | undefined;
  downloaderUrl?: string | undefined;
  callbackUrl?: string | undefined;
  calibrationFile?: string | undefined;
  concurrency: number;
}

const variablesSchema = z.object({
  SAMPLER_DOWNLOADER_URL: textWhere(isHttpUrl, 'like http://host:3200').optional(),
  SAMPLER_CALLBACK_URL: textWhere(isHttpUrl, 'like http://host:port/path').optional(),
  SAMPLER_PARTNER_TOKEN: z.string().optional(),
  SAMPLER_CALIBRATION: filePath.optional(),
  SAMPLER_CONCURRENCY: textWhere((text) => /^[1-9]\d?$/.test(text), 'a whole number from 1 to 99')
    .transform(Number)
    .default(4),
});

export function readSamplerConfig(env: NodeJS.ProcessEnv, flags: Flags = {}): SamplerConfig {
  const shared = readConfig({ PORT: DEFAULT_PORT, ...withoutBlanks(env) }, flags);
  const data = readVariables(variablesSchema, env);
  if (shared.adminToken && shared.adminToken === data.SAMPLER_PARTNER_TOKEN) {
    throw new StartupError('SAMPLER_PARTNER_TOKEN must differ from CRAWLBOOK_ADMIN_TOKEN.');
  }
  return {
    ...shared,
    partnerToken: data.SAMPLER_PARTNER_TOKEN,
    downloaderUrl: data.SAMPLER_DOWNLOADER_URL,
    callbackUrl: data.SAMPLER_CALLBACK_URL,
    calibrationFile: data.SAMPLER_CALIBRATION,
    concurrency: data.SAMPLER_CONCURRENCY,
  };
}

export const samplerFolderOf = ({ dataDir }: Pick<SamplerConfig, 'dataDir'>): string => join(dataDir, 'sampler');
