import { join } from 'node:path';
import { z } from 'zod';
import { StartupError } from '../../infra/lifecycle.ts';
import {
  filePath,
  isHttpUrl,
  readVariables,
  serviceOverrides,
  serviceSettingsOf,
  serviceVariables,
  textWhere,
  withoutBlanks,
  type ServiceFlags,
  type ServiceSettings,
} from '../../infra/settings.ts';

const DEFAULT_PORT = '3100';

export interface SamplerConfig extends ServiceSettings {
  partnerToken?: string | undefined;
  downloaderUrl?: string | undefined;
  callbackUrl?: string | undefined;
  calibrationFile?: string | undefined;
  concurrency?: number | undefined;
}

const variablesSchema = serviceVariables.extend({
  SAMPLER_DOWNLOADER_URL: textWhere(isHttpUrl, 'like http://host:3200').optional(),
  SAMPLER_CALLBACK_URL: textWhere(isHttpUrl, 'like http://host:port/path').optional(),
  SAMPLER_PARTNER_TOKEN: z.string().optional(),
  SAMPLER_CALIBRATION: filePath.optional(),
  SAMPLER_CONCURRENCY: textWhere((text) => /^[1-9]\d{0,2}$/.test(text), 'a whole number from 1 to 999')
    .transform(Number)
    .optional(),
});

export function readSamplerConfig(env: NodeJS.ProcessEnv, flags: ServiceFlags = {}): SamplerConfig {
  const data = readVariables(variablesSchema, { PORT: DEFAULT_PORT, ...withoutBlanks(env) }, serviceOverrides(flags));
  const shared = serviceSettingsOf(data);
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
