import { join } from 'node:path';
import { gatesOf } from '../../core/contracts/calibration.ts';
import { DEFAULT_JUDGE_SETTINGS } from '../../core/contracts/judgement.ts';
import type { CalibrationInUse } from '../../core/contracts/sampler.ts';
import { StartupError } from '../startup-error.ts';
import { readCalibration } from './calibrate.ts';
import { samplerFolderOf, type SamplerConfig } from './config.ts';

export async function calibrationInUse(config: SamplerConfig): Promise<CalibrationInUse> {
  const file = config.calibrationFile ?? join(samplerFolderOf(config), 'calibration.json');
  const calibration = await readCalibration(file);
  if (!calibration && config.calibrationFile) throw new StartupError(`There is no file ${file} (SAMPLER_CALIBRATION).`);
  const settings = calibration?.settings ?? DEFAULT_JUDGE_SETTINGS;
  return { file: calibration && file, calibration, settings, gates: gatesOf(calibration) };
}
