import { DELETING_PERIOD } from '../../core/contracts/source-controls.ts';
import type { Query } from '../../core/contracts/sources.ts';
import {
  ONE_OFF,
  PLATFORMS,
  SCHEDULE_PERIODS,
  type Platform,
  type Priority,
  type SchedulePeriod,
} from '../../core/vocabulary.ts';
import type { Choices } from './row-reader.ts';

const spelt = <const Value>(value: Value, ...spellings: string[]) =>
  [String(value), ...spellings].map((spelling) => [spelling, value] as const);

export const PLATFORM: Choices<Platform> = {
  values: new Map(PLATFORMS.flatMap((platform) => spelt(platform))),
};

export const PRIORITY: Choices<Priority> = {
  values: new Map<string, Priority>([...spelt('high', '高'), ...spelt('normal', '中', '普通'), ...spelt('low', '低')]),
  whenBlank: 'normal',
};

export const PERIOD: Choices<SchedulePeriod | typeof DELETING_PERIOD> = {
  values: new Map<string, SchedulePeriod | typeof DELETING_PERIOD>([
    ...SCHEDULE_PERIODS.flatMap((days) => spelt(days, `${days}天`, `${days}day`, `${days}days`)),
    ...spelt(ONE_OFF, '一次性'),
    ...spelt(DELETING_PERIOD, '\u22121'),
  ]),
};

export const ORIGIN: Choices<Query['origin']> = {
  values: new Map<string, Query['origin']>([...spelt('direct', '直接导入'), ...spelt('combination', '组合生成')]),
  whenBlank: 'direct',
};
