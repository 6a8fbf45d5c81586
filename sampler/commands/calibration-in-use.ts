import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decodeText } from '../../core/text-files.ts';
import { attempt, StartupError } from '../../infra/lifecycle.ts';
import { calibrationSchema, gatesOf, type Calibration } from '../contracts/calibration.ts';
import { DEFAULT_JUDGE_SETTINGS } from '../contracts/judgement.ts';
import type { CalibrationInUse } from '../contracts/sampler.ts';
import { samplerFolderOf, type SamplerConfig } from './config.ts';

export async function calibrationInUse(config: SamplerConfig): Promise<CalibrationInUse> {
  const file = config.calibrationFile ?? join(samplerFolderOf(config), 'calibration.json');
  const calibration = await readCalibration(file);
  if (!calibration && config.calibrationFile) throw new StartupError(`There is no file ${file} (SAMPLER_CALIBRATION).`);
  const settings = calibration?.settings ?? DEFAULT_JUDGE_SETTINGS;
  return { file: calibration && file, calibration, settings, gates: gatesOf(calibration) };
}

/** Null when there is no such file. */
export function readCalibration(path: string): Promise<Calibration | null> {
  return attempt(`read the calibration ${path}`, async () => {
    const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') return null;
      throw error;
    });
    if (!bytes) return null;
    const { data, error } = calibrationSchema.safeParse(JSON.parse(decodeText(bytes).text));
    if (data) return data;
    const problems = error.issues.slice(0, 3).map((issue) => `${issue.path.join('.') || 'file'}: ${issue.message}`);
    throw new Error(`${problems.join('; ')}. Run \`crawlbook sampler calibrate\` to write it again.`);
  });
}
